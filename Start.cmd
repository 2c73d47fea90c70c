@echo off
rem Keep this file ASCII, with CRLF. The work is done in windows\start.py.
setlocal DisableDelayedExpansion
title Grail Ledger
set "GRAIL_START=%~dp0windows\start.py"
if not exist "%GRAIL_START%" goto zipped

rem Only Python 3.11 or later answers 42, and the Store's stub does not. Asking must install nothing.
set "PYTHON_MANAGER_AUTOMATIC_INSTALL=false"
set "GRAIL_PYTHON=py.exe -3"
py.exe -3 -I -c "import sys, tomllib; sys.exit(42)" <nul >nul 2>nul
if "%errorlevel%"=="42" goto run
set "GRAIL_PYTHON=python.exe"
python.exe -I -c "import sys, tomllib; sys.exit(42)" <nul >nul 2>nul
if "%errorlevel%"=="42" goto run
echo Install Python 3.13, "Windows installer (64-bit)", from https://www.python.org/downloads/windows/
echo Then start again. Notepad shows the steps, in Korean and Japanese too.
start "" notepad "%~dp0windows\python.txt"
goto failed

:run
%GRAIL_PYTHON% -I "%GRAIL_START%" %*
if "%errorlevel%"=="0" exit /b 0
goto failed

:zipped
echo Unpack the ZIP first: right-click it, choose Extract All, and start from the new folder.
powershell -NoProfile -Command "[regex]::Unescape('\uba3c\uc800 ZIP \uc555\ucd95\uc744 \ud478\uc138\uc694. / \u5148\u306bZIP\u3092\u5c55\u958b\u3057\u3066\u304f\u3060\u3055\u3044\u3002')" 2>nul

:failed
pause
exit /b 1
