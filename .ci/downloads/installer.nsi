; The installer, for one user. windows.py also defines SIDE_PICTURE, FOLDER, its SIZE in kB, REMOVALS
; and APP_ID.
!include common.nsh
SetCompressor /SOLID lzma
SetCompressorDictSize 32
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include shortcut.nsh

!define LAUNCHER "${NAME}.exe"
!define SHORTCUT "$SMPROGRAMS\${NAME}.lnk"
!define UNINSTALLER "Uninstall ${NAME}.exe"
!define APP_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\PerceptronGUI"
!define FILE_TYPE "PerceptronGUI.Experiment"
!define TYPE_KEY "Software\Classes\${FILE_TYPE}"
!define ENDING_KEY "Software\Classes\.perceptron"

InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${APP_KEY}" InstallLocation
BrandingText "${NAME} ${VERSION}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${SIDE_PICTURE}"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!insertmacro MUI_PAGE_WELCOME
!define MUI_PAGE_CUSTOMFUNCTION_LEAVE CheckFolder
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TEXT "$(Finished)"
!define MUI_FINISHPAGE_RUN "$INSTDIR\${LAUNCHER}"
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(Removing)"
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

; Windows's own language chooses between these.
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese
!macro Text name english chinese
  LangString ${name} ${LANG_ENGLISH} "${english}"
  LangString ${name} ${LANG_SIMPCHINESE} "${chinese}"
!macroend
!insertmacro Text Welcome \
  "${NAME} lets you see a perceptron learn.$\n$\nThis installs version ${VERSION} for you alone, and replaces any version that you installed before. It needs no administrator and no network." \
  "${NAME} 让你看着感知器学习。$\n$\n本程序只为当前用户安装 ${VERSION} 版，并替换以前安装的版本。安装不需要管理员权限，也不需要联网。"
!insertmacro Text Finished \
  "${NAME} is now in the Start menu. A double-click on a .perceptron file opens it too." \
  "${NAME} 已加入“开始”菜单。双击 .perceptron 文件也可以打开它。"
!insertmacro Text Removing \
  "This removes ${NAME}. Your own files and your preferences stay." \
  "即将卸载 ${NAME}。你自己的文件和偏好设置会保留。"
!insertmacro Text Experiment "${NAME} experiment" "${NAME} 实验"
!insertmacro Text OldWindows \
  "${NAME} needs Windows 10, version 1809, or later." \
  "${NAME} 需要 Windows 10（1809 版）或更高版本。"
!insertmacro Text StillOpen \
  "${NAME} is still open. Save your work and close it, then try again." \
  "${NAME} 仍在运行。请保存你的工作并关闭它，然后重试。"
!insertmacro Text Occupied \
  "This folder already holds a folder “runtime” that this installer did not make. Choose another folder." \
  "此文件夹中已有一个“runtime”文件夹，它不是本安装程序创建的。请另选一个文件夹。"
!insertmacro Text ReadOnly \
  "You cannot write to this folder. Choose one of your own." \
  "你没有写入此文件夹的权限。请选择你自己的文件夹。"

!macro Refuse message
  MessageBox MB_ICONSTOP "${message}" /SD IDOK
  Abort
!macroend

; Windows lets nobody write to a program while it runs.
!macro WaitUntilClosed folder
  ${Do}
    ClearErrors
    ${If} ${FileExists} "${folder}\runtime\python3.dll"
      FileOpen $1 "${folder}\runtime\python3.dll" a
      FileClose $1
    ${EndIf}
    ${IfNot} ${Errors}
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillOpen)" /SD IDCANCEL IDRETRY`
      Abort
    ${EndIf}
  ${Loop}
!macroend

; The old version's own uninstaller knows its files. With _?= it runs in place, and can be awaited.
!macro RemoveOldVersion folder
  ${If} ${FileExists} "${folder}\${UNINSTALLER}"
    !insertmacro WaitUntilClosed "${folder}"
    ExecWait '"${folder}\${UNINSTALLER}" /S _?=${folder}'
    Delete "${folder}\${UNINSTALLER}"
    RMDir "${folder}"
  ${EndIf}
!macroend

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Function CheckFolder
  ${If} ${FileExists} "$INSTDIR\runtime\*.*"
  ${AndIfNot} ${FileExists} "$INSTDIR\${UNINSTALLER}"
    !insertmacro Refuse "$(Occupied)"
  ${EndIf}
  ClearErrors
  CreateDirectory $INSTDIR
  GetTempFileName $0 $INSTDIR
  ${If} ${Errors}
    !insertmacro Refuse "$(ReadOnly)"
  ${EndIf}
  Delete $0
  RMDir $INSTDIR
FunctionEnd

Section
  ${IfNot} ${AtLeastBuild} 17763
    !insertmacro Refuse "$(OldWindows)"
  ${EndIf}
  Call CheckFolder ; a silent install shows no page
  ReadRegStr $0 HKCU "${APP_KEY}" InstallLocation
  ${If} $0 != ""
    !insertmacro RemoveOldVersion $0
  ${EndIf}
  !insertmacro RemoveOldVersion $INSTDIR

  ; The uninstaller comes first, so that it can remove an install that was cut short.
  SetOutPath $INSTDIR
  WriteUninstaller "$INSTDIR\${UNINSTALLER}"
  WriteRegStr HKCU "${APP_KEY}" DisplayName "${NAME}"
  WriteRegStr HKCU "${APP_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${APP_KEY}" DisplayIcon "$INSTDIR\${LAUNCHER}"
  WriteRegStr HKCU "${APP_KEY}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${APP_KEY}" UninstallString '"$INSTDIR\${UNINSTALLER}"'
  WriteRegStr HKCU "${APP_KEY}" QuietUninstallString '"$INSTDIR\${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${APP_KEY}" EstimatedSize ${SIZE}
  WriteRegDWORD HKCU "${APP_KEY}" NoModify 1
  WriteRegDWORD HKCU "${APP_KEY}" NoRepair 1
  SetDetailsPrint textonly
  File /r "${FOLDER}/*"
  SetDetailsPrint both

  SetOutPath $DOCUMENTS
  CreateShortcut "${SHORTCUT}" "$INSTDIR\${PYTHON}" "${ARGUMENTS}" "$INSTDIR\${LAUNCHER}"
  ; The taskbar takes a window's name, icon and pin from the shortcut with the ID of its process.
  !insertmacro SetShortcutAppId "${SHORTCUT}" "${APP_ID}"

  WriteRegStr HKCU "${ENDING_KEY}" "" "${FILE_TYPE}"
  WriteRegStr HKCU "${TYPE_KEY}" "" "$(Experiment)"
  WriteRegStr HKCU "${TYPE_KEY}" AppUserModelID "${APP_ID}"
  WriteRegStr HKCU "${TYPE_KEY}\DefaultIcon" "" "$INSTDIR\${LAUNCHER},0"
  WriteRegStr HKCU "${TYPE_KEY}\shell\open\command" "" '"$INSTDIR\${LAUNCHER}" "%1"'
  !insertmacro AnnounceFileTypes
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed $INSTDIR
  SetDetailsPrint textonly
  !include "${REMOVALS}"
  SetDetailsPrint both

  ; These may by now belong to a copy in another folder, or to another program.
  ReadRegStr $0 HKCU "${APP_KEY}" InstallLocation
  ${If} $0 == $INSTDIR
    Delete "${SHORTCUT}"
    ReadRegStr $0 HKCU "${ENDING_KEY}" ""
    ${If} $0 == "${FILE_TYPE}"
      DeleteRegValue HKCU "${ENDING_KEY}" ""
      DeleteRegKey /ifempty HKCU "${ENDING_KEY}"
    ${EndIf}
    DeleteRegKey HKCU "${TYPE_KEY}"
    DeleteRegKey HKCU "${APP_KEY}"
    !insertmacro AnnounceFileTypes
  ${EndIf}
  Delete "$INSTDIR\${UNINSTALLER}"
  RMDir $INSTDIR
SectionEnd
