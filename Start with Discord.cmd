@echo off
setlocal DisableDelayedExpansion
if not exist "%~dp0Start.cmd" goto zipped
rem Without CALL, it does not come back here.
"%~dp0Start.cmd" --discord %*

:zipped
echo Unpack the ZIP first: right-click it, choose Extract All, and start from the new folder.
powershell -NoProfile -Command "[regex]::Unescape('\uba3c\uc800 ZIP \uc555\ucd95\uc744 \ud478\uc138\uc694. / \u5148\u306bZIP\u3092\u5c55\u958b\u3057\u3066\u304f\u3060\u3055\u3044\u3002')" 2>nul
pause
exit /b 1
