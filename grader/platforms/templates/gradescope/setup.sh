#!/usr/bin/env bash
# Installs the grader when Gradescope builds the image. A failure here fails the build.
set -euo pipefail

root=${AUTOGRADER_ROOT:-/autograder}
python=${AUTOGRADER_PYTHON:-python3}
cd "$root/source"

if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
  echo "The grader needs Python 3.10 or later. Choose Ubuntu 22.04 or later as the image." >&2
  exit 1
fi

needed=()
"$python" -c 'import ensurepip' 2>/dev/null || needed+=(python3-venv)
"$python" -c 'import ctypes; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null || needed+=(libseccomp2)
"$python" -c 'import zoneinfo; zoneinfo.ZoneInfo("Asia/Tokyo")' 2>/dev/null || needed+=(tzdata)
if grep -q ' @ git+' requirements.txt && ! command -v git >/dev/null; then
  needed+=(git)
fi
if [ ${#needed[@]} -gt 0 ]; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install --yes "${needed[@]}"
fi

# Gradescope's own harness needs the system's Python as it is, so the grader gets a venv.
# Student code may run as another user, who must read the libraries but not the grader.
umask 022
"$python" -m venv "$root/venv"
"$root/venv/bin/python" -m pip install --no-cache-dir -r requirements.txt
chmod go-rwx "$root"/venv/lib/python*/site-packages/grader

"$root/venv/bin/python" -I -m grader.platforms.gradescope_run "$root" --rehearse
