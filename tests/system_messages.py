"""hinshi's messages pass on the system's own words, which differ on Windows."""

import ctypes
import sys

NO_SUCH_FILE = ctypes.FormatError(2).rstrip(".") if sys.platform == "win32" else "No such file"
