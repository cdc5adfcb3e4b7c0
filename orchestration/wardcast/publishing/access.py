"""Who may read a site: its owner, and a named group for what is published."""

import grp
import os
from pathlib import Path

from wardcast.errors import WardcastError
from wardcast.site import Site


def check_group(group: str | None) -> None:
    if group is None:
        return
    try:
        group_id = grp.getgrnam(group).gr_gid
    except KeyError:
        raise WardcastError(f"published_group is {group!r}, but there is no such group.") from None
    if os.geteuid() != 0 and group_id not in (os.getegid(), *os.getgroups()):
        raise WardcastError(f"published_group is {group!r}: add the user who runs dbt to it.")


def set_access(site: Site, publication: Path, group: str | None) -> None:
    """The group may pass through the site's folder to the publication, and open nothing else."""
    for entry in site.folder.iterdir():
        if not entry.is_symlink() and entry != site.publications:
            entry.chmod(entry.stat().st_mode & 0o700)
    modes = {path: 0o750 if path.is_dir() else 0o640 for path in publication.rglob("*")}
    modes |= {publication: 0o750, site.publications: 0o710, site.folder: 0o710}
    for path, mode in modes.items():
        if group:
            os.chown(path, -1, grp.getgrnam(group).gr_gid)
        path.chmod(mode if group else mode & 0o700)
