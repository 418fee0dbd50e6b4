; What the installer and the launcher share. windows.py defines OUT, VERSION and ICON.
Target amd64-unicode
!define NAME "Perceptron GUI"
!define PYTHON "runtime\pythonw.exe"
!define ARGUMENTS "-m perceptron_gui"

Name "${NAME}"
OutFile "${OUT}"
RequestExecutionLevel user
ManifestDPIAware true

!searchparse /noerrors "${VERSION}." "" MAJOR "." MINOR "."
VIProductVersion "${MAJOR}.${MINOR}.0.0"
VIAddVersionKey /LANG=0 ProductName "${NAME}"
VIAddVersionKey /LANG=0 FileDescription "${NAME}"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "See THIRD-PARTY-NOTICES.txt"
