"""The calls to Windows that Python's own library lacks."""

import ctypes
import struct
import sys
from ctypes.wintypes import DWORD, HANDLE
from typing import Any

CREATE_SUSPENDED = 0x4
_PROTECT_FROM_CLOSE = 0x2
_VIRTUAL_TERMINAL = 0x4
_STANDARD_OUTPUT, _STANDARD_ERROR = -11, -12
_EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE = 9, 0x2000
_SYNCHRONIZE, _ALL_ACCESS, _FOR_EVER = 0x100000, 0x1FFFFF, -1

_kernel: Any
_ntdll: Any
if sys.platform == "win32":
    _kernel, _ntdll = ctypes.WinDLL("kernel32"), ctypes.WinDLL("ntdll")
    for function in _kernel.CreateJobObjectW, _kernel.GetStdHandle, _kernel.OpenProcess:
        function.restype = HANDLE


class Job:
    """Takes a process that was created suspended, and starts it.

    It and all that it starts are ended when the job is closed, or when we die.
    """

    def __init__(self, pid: int) -> None:
        self._handle = HANDLE(_kernel.CreateJobObjectW(None, None))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION on 64 bits, of which only LimitFlags is set.
        limits = struct.pack("16xI124x", _KILL_ON_JOB_CLOSE)
        _kernel.SetInformationJobObject(self._handle, _EXTENDED_LIMITS, limits, len(limits))
        process = HANDLE(_kernel.OpenProcess(_ALL_ACCESS, False, pid))
        _kernel.AssignProcessToJobObject(self._handle, process)
        _ntdll.NtResumeProcess(process)
        _kernel.CloseHandle(process)

    def close(self) -> None:
        _kernel.CloseHandle(self._handle)


def await_exit(pid: int) -> None:
    """Wait until a process has ended."""
    process = HANDLE(_kernel.OpenProcess(_SYNCHRONIZE, False, pid))
    _kernel.WaitForSingleObject(process, _FOR_EVER)
    _kernel.CloseHandle(process)


def prepare_console() -> None:
    """If our output goes to a console, let that show colours, and keep its handle open for good.

    `os.dup2` would close the handle, while click goes on writing to it.
    """
    for stream in _STANDARD_OUTPUT, _STANDARD_ERROR:
        handle, mode = HANDLE(_kernel.GetStdHandle(stream)), DWORD()
        if _kernel.GetConsoleMode(handle, ctypes.byref(mode)):
            _kernel.SetConsoleMode(handle, mode.value | _VIRTUAL_TERMINAL)
            _kernel.SetHandleInformation(handle, _PROTECT_FROM_CLOSE, _PROTECT_FROM_CLOSE)
