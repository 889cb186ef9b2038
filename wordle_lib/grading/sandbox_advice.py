"""Why bubblewrap cannot start, and how to mend that."""

import re
import shutil
import sys
from pathlib import Path

from wordle_lib.language import tr

APPARMOR_RULE = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
CONTAINER_SIGNS = [Path("/.dockerenv"), Path("/run/.containerenv")]
DOCKER_FLAGS = " ".join(
    f"--security-opt {what}=unconfined" for what in ("seccomp", "apparmor", "systempaths")
)


def why_no_sandbox(said: str) -> str:
    """`said` is bubblewrap's own error, and empty if it is not installed."""
    first = tr("The sandbox cannot start. ", "沙箱无法启动。") + said
    last = tr(
        "As a last resort, --no-sandbox runs students' code with your own rights.",
        "实在不行，可以加上 --no-sandbox，以你本人的权限运行学生代码。",
    )
    return "\n".join([first, *_remedies(said), last])


def _remedies(said: str) -> list[str]:
    if sys.platform != "linux":
        return [
            tr(
                "It needs Linux: use WSL or a virtual machine.",
                "它需要 Linux，请使用 WSL 或虚拟机。",
            )
        ]
    if not said or "Unknown option" in said:
        return [
            tr(
                "It needs bubblewrap 0.7 or newer: `sudo apt install bubblewrap`, or "
                "`conda install -c conda-forge bubblewrap`.",
                "它需要 bubblewrap 0.7 或更新的版本：sudo apt install bubblewrap，"
                "或 conda install -c conda-forge bubblewrap。",
            )
        ]
    restricted = APPARMOR_RULE.exists() and APPARMOR_RULE.read_text().strip() == "1"
    apparmor = restricted or re.search("uid map|RTM_NEW", said)
    container = any(map(Path.exists, CONTAINER_SIGNS)) or re.search("namespace|slave|proc", said)
    unknown = not (apparmor or container)
    remedies = []
    if apparmor or unknown:
        profile = f"profile bwrap {shutil.which('bwrap')} flags=(unconfined) {{ userns, }}"
        remedies += [
            tr(
                "On Ubuntu 24.04 and later, AppArmor denies it user namespaces. Allow them for it:",
                "Ubuntu 24.04 起，AppArmor 默认不许它创建用户命名空间。请这样单独放行：",
            ),
            f"  echo 'abi <abi/4.0>, {profile}' | sudo tee /etc/apparmor.d/bwrap",
            "  sudo apparmor_parser -r /etc/apparmor.d/bwrap",
        ]
    if container or unknown:
        remedies += [
            tr(
                "In Docker, the default profiles forbid new namespaces. Start the container with:",
                "Docker 的默认配置不许创建命名空间。请在启动容器时加上：",
            ),
            f"  {DOCKER_FLAGS}",
            tr(
                "Outside a container, `sysctl user.max_user_namespaces` must be above 0.",
                "如果不在容器里，请确认 sysctl user.max_user_namespaces 大于 0。",
            ),
        ]
    return remedies
