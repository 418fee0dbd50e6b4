; Perceptron GUI.exe: it starts the window with no console, and passes its arguments on.
!include common.nsh
!include FileFunc.nsh
!include LogicLib.nsh

Icon "${ICON}"
SilentInstall silent
LoadLanguageFile "${NSISDIR}\Contrib\Language files\English.nlf"
LoadLanguageFile "${NSISDIR}\Contrib\Language files\SimpChinese.nlf"
LangString NotExtracted ${LANG_ENGLISH} "The folder “runtime” must be beside this program.$\n$\n\
  If you opened a zip file, right-click it and choose Extract All. Then start the program in the new folder."
LangString NotExtracted ${LANG_SIMPCHINESE} "本程序旁边必须有“runtime”文件夹。$\n$\n\
  如果你打开的是 zip 文件，请右键单击它并选择“全部解压缩”，然后在新文件夹中启动程序。"

Section
  ${GetParameters} $0
  ClearErrors
  Exec '"$EXEDIR\${PYTHON}" ${ARGUMENTS} $0'
  ${If} ${Errors}
    MessageBox MB_ICONSTOP "$(NotExtracted)"
    SetErrorLevel 2
  ${EndIf}
SectionEnd
