@echo off
rem Keep this file ASCII, with CRLF. The work is done in windows\start.py.
setlocal DisableDelayedExpansion
title Grail Ledger
set "GRAIL_START=%~dp0windows\start.py"
if not exist "%GRAIL_START%" goto zipped

rem Only a real Python 3.11 or later has tomllib. Asking must not install one.
set "PYTHON_MANAGER_AUTOMATIC_INSTALL=false"
set "GRAIL_PYTHON=py -3"
call py -3 -I -c "import tomllib" <nul >nul 2>nul
if "%errorlevel%"=="0" goto run
set "GRAIL_PYTHON=python"
call python -I -c "import tomllib" <nul >nul 2>nul
if "%errorlevel%"=="0" goto run
echo Install Python 3.14, "Windows installer (64-bit)", from https://www.python.org/downloads/windows/
echo Then start again. Notepad shows the steps, in Korean and Japanese too.
start "" notepad "%~dp0windows\python.txt"
goto failed

:run
rem CALL, since python may be a batch file. It expands twice, so the path goes in by name.
call %GRAIL_PYTHON% -I "%%GRAIL_START%%" %*
if "%errorlevel%"=="0" exit /b 0
goto failed

:zipped
echo Unpack the ZIP first: right-click it, choose Extract All, and start from the new folder.
powershell -NoProfile -Command "[regex]::Unescape('\uba3c\uc800 ZIP \uc555\ucd95\uc744 \ud478\uc138\uc694. / \u5148\u306bZIP\u3092\u5c55\u958b\u3057\u3066\u304f\u3060\u3055\u3044\u3002')" 2>nul

:failed
pause
exit /b 1
