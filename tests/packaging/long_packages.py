"""Packages and installs of the last commit, for scripts/full/packages. It needs root."""

import os
import re
import shutil
import ssl
import subprocess
import sys
import unittest
from pathlib import Path

from harness import ROOT

WORK = Path(os.environ["LANESMITH_WORK"])
SYSTEM = WORK / "debian"
USER, HOME = 1000, "/home/user"
CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"
CAMPAIGN = "fuzz --seed 1 --count 30 --db /tmp/lanesmith.db"


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def inside(line, *, user=USER, network=False):
    """Runs a line in the minimal Debian. Without the network, the home is read-only too."""
    mounts = (
        'mount -t proc proc "$0/proc"; mount -t tmpfs tmpfs "$0/tmp"; mount --rbind /dev "$0/dev"'
    )
    if not network:
        mounts += '; mount --bind -o ro "$0/home" "$0/home"'
    enter = f'{mounts}; exec chroot --userspec={user}:{user} "$0" bash -ec "cd; $1"'
    path = "/usr/local/bin:/usr/bin:/usr/sbin"
    variables = {"PATH": path, "HOME": HOME, "PIP_CERT": CERTIFICATES}
    isolation = ["--mount"] + ["--net"] * (not network)
    return run("unshare", *isolation, "bash", "-ec", enter, SYSTEM, line, env=variables)


def clone(folder):
    """One that is there already keeps its build."""
    git = ("git", "-c", "safe.directory=*")
    if not folder.exists():
        run(*git, "clone", "--quiet", ROOT.as_uri(), folder)
    run(*git, "-C", folder, "pull", "--quiet", "--rebase")
    return folder


def unpack(tarball, name):
    prefix = SYSTEM / "opt" / name
    shutil.rmtree(prefix, ignore_errors=True)
    prefix.mkdir()
    run("tar", "-xf", tarball, "-C", prefix, "--strip-components=1")
    print(f"{name}: {tarball.stat().st_size >> 20} MiB", flush=True)
    return prefix


def share_certificates():
    (SYSTEM / CERTIFICATES[1:]).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(ssl.get_default_verify_paths().cafile, SYSTEM / CERTIFICATES[1:])


def setUpModule():
    if not SYSTEM.exists():
        run("debootstrap", "--variant=minbase", "bookworm", WORK / "new")
        (WORK / "new").rename(SYSTEM)
    (SYSTEM / HOME[1:]).mkdir(exist_ok=True)
    share_certificates()


class Packages(unittest.TestCase):
    def runs_campaigns(self, lanesmith):
        self.assertIn("30 pass", inside(f"{lanesmith} {CAMPAIGN}"))
        self.assertIn("30 pass", inside(f"{lanesmith} {CAMPAIGN} --guided --corpus /tmp/corpus"))

    def test_debians_packages_need_no_llvm_and_no_cuda(self):
        self.assertNotRegex(inside("dpkg-query -W"), "llvm|cuda|python")
        run(ROOT / "scripts/package", SYSTEM / "srv")
        unpack(next(SYSTEM.glob("srv/*.tar.xz")), "debian")
        self.runs_campaigns("/opt/debian/bin/lanesmith")
        inside("dpkg --install /srv/lanesmith_*.deb", user=0)
        self.addCleanup(inside, "dpkg --purge lanesmith", user=0)
        self.runs_campaigns("lanesmith")
        inside("lanesmith replay /usr/share/lanesmith/cases --strict")

    def test_an_install_outlives_its_clone(self):
        run(clone(WORK / "clone") / "scripts/install", WORK / "prefix")
        shutil.rmtree(WORK / "clone")
        lanesmith, commit = WORK / "prefix/bin/lanesmith", run("git", "-C", ROOT, "rev-parse", "@")
        self.assertIn(f"commit {commit[:12]},", run(lanesmith, "--version"))
        triton = ("--target", "triton", "--python", os.environ["LANESMITH_TRITON_PYTHON"])
        campaign = ("fuzz", "--seed", "1", "--count", "10", "--without", "clusters,scrambled")
        for target in (), triton:
            homeless = {"PATH": "/usr/bin", "HOME": "/proc/absent"}
            summary = run("unshare", "--net", lanesmith, *campaign, *target, cwd=WORK, env=homeless)
            self.assertIn("10 pass", summary)

    def test_the_wheel_finds_a_bug_on_a_system_with_only_python(self):
        run(ROOT / "scripts/package", "--wheel", SYSTEM / "srv/wheel")
        [wheel] = SYSTEM.glob("srv/wheel/*manylinux_2_28*.whl")
        self.assertLess(wheel.stat().st_size, 100e6)
        inside("apt-get install -y --no-install-recommends python3-venv", user=0, network=True)
        self.addCleanup(inside, "apt-get autopurge -y python3-venv", user=0)
        # Python brings in Debian's own, which replace this machine's.
        share_certificates()
        self.assertNotRegex(inside("dpkg-query -W"), r"llvm|cuda|clang|(?m:^g(cc|\+\+)\s)")
        run("chown", f"{USER}:{USER}", SYSTEM / HOME[1:])
        before = sum(os.times()[2:4])
        install = (
            "python3 -m venv --clear venv; venv/bin/pip install /srv/wheel/*.whl triton==3.9.0"
        )
        inside(install, network=True)
        campaign = "fuzz --target triton --seed 43 --count 10 --db /tmp/lanesmith.db"
        shown = inside(
            f"venv/bin/lanesmith {campaign} || venv/bin/lanesmith findings --db /tmp/lanesmith.db 1"
        )
        self.assertIn(".jit", shown)
        seconds = sum(os.times()[2:4]) - before
        print(
            f"wheel: {wheel.stat().st_size / 1e6:.0f} MB, and {seconds:.0f} s to a bug", flush=True
        )

    def test_pip_builds_it_from_a_git_url(self):
        venv = WORK / "venv"
        run(sys.executable, "-m", "venv", "--clear", venv)
        install = [venv / "bin/pip", "install", f"git+{ROOT.as_uri()}"]
        lacking = ["-C", "cmake.define.CMAKE_DISABLE_FIND_PACKAGE_MLIR=ON"]
        run(venv / "bin/pip", "install", "--upgrade", "pip")
        failure = subprocess.run([*install, *lacking], capture_output=True, text=True)
        self.assertIn("sudo apt-get install", failure.stderr)
        run(*install)
        self.assertIn("30 pass", run(venv / "bin/lanesmith", *CAMPAIGN.split()[:-2], cwd=WORK))

    def test_an_ordinary_user_builds_it_from_conda_forge_for_an_old_glibc(self):
        if not (micromamba := shutil.which("micromamba")):
            self.skipTest("there is no micromamba to copy into the minimal Debian")
        shutil.copy(micromamba, SYSTEM / "usr/local/bin")
        checkout = clone(SYSTEM / HOME[1:] / "lanesmith")
        run("chown", "-R", f"{USER}:{USER}", checkout.parent)
        self.assertIn("30 pass", inside(f"lanesmith/scripts/run {CAMPAIGN}", network=True))
        inside("lanesmith/scripts/package", network=True)

        prefix = unpack(next(checkout.glob("build/packages/*.tar.xz")), "conda")
        binaries = [*prefix.glob("bin/*"), *prefix.glob("lib/lanesmith/*")]
        binaries.remove(prefix / "bin/lanesmith-slurm")
        versions = re.findall(r"GLIBC_2\.(\d+)", run("objdump", "-T", *binaries))
        self.assertLessEqual(max(map(int, versions)), 28)
        for line in inside("ldd /opt/conda/bin/lanesmith").splitlines():
            self.assertRegex(line, r"=> /opt/conda/|linux-|\blib(c|dl|m|pthread|rt)\.so")
        self.runs_campaigns("/opt/conda/bin/lanesmith")


if __name__ == "__main__":
    unittest.main()
