; Windows keeps this folder on every user's PATH, so the PATH itself is never edited.
!define BACKSCROLL_COMMAND "$LOCALAPPDATA\Microsoft\WindowsApps\backscroll.cmd"

!macro customInstall
  FileOpen $0 "${BACKSCROLL_COMMAND}" w
  ; A variable, since cmd would misread a user name that is not ASCII.
  FileWrite $0 '@"%LOCALAPPDATA%\Programs\${APP_FILENAME}\resources\bin\backscroll.cmd" %*$\r$\n'
  FileClose $0
!macroend

!macro customUnInstall
  Delete "${BACKSCROLL_COMMAND}"
!macroend
