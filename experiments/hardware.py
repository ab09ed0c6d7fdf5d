"""The machine that a time was measured on."""

import os
import platform
import re
from pathlib import Path


def describe_hardware() -> str:
    cpus = Path("/proc/cpuinfo")  # Linux names its processor nowhere else
    named = re.search(r"model name\s*: (.+)", cpus.read_text()) if cpus.exists() else None
    return f"{named[1] if named else platform.machine()}, {os.cpu_count()} cores"
