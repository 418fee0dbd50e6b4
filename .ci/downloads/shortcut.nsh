; Giving a shortcut an AppUserModelID, which CreateShortcut cannot do.
!include LogicLib.nsh
!include Win\COM.nsh
!include Win\Propkey.nsh

; Into an IPropertyStore. It changes $3 to $5.
!macro StoreAppId store id
  System::Call '*${SYSSTRUCT_PROPERTYKEY}(${PKEY_AppUserModel_ID})p.r3'
  System::Call 'shlwapi::SHStrDupW(w "${id}", *p.r5)'
  System::Call '*${SYSSTRUCT_PROPVARIANT}(${VT_LPWSTR},,p r5)p.r4'
  ${IPropertyStore::SetValue} ${store} '($3,$4)'
  ${IPropertyStore::Commit} ${store} ""
  !insertmacro PropVariantClear $4
  System::Free $4
  System::Free $3
!macroend

; It changes $0 to $5. If a step fails, the shortcut stays as it was.
!macro SetShortcutAppId shortcut id
  !insertmacro ComHlpr_CreateInProcInstance ${CLSID_ShellLink} ${IID_IPersistFile} r0 ""
  ${If} $0 P<> 0
    ${IPersistFile::Load} $0 '("${shortcut}",${STGM_READWRITE}).r1'
    ${IUnknown::QueryInterface} $0 '("${IID_IPropertyStore}",.r2)'
    ${If} $1 = 0
    ${AndIf} $2 P<> 0
      !insertmacro StoreAppId $2 "${id}"
      ${IPersistFile::Save} $0 '("${shortcut}",1)'
    ${EndIf}
    !insertmacro ComHlpr_SafeRelease $2
    ${IUnknown::Release} $0 ""
  ${EndIf}
!macroend
