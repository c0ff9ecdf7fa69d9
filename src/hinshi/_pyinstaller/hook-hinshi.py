"""Add the English model, and every installed language package, to a frozen application."""

from importlib.metadata import entry_points

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

from hinshi.model.registry import ENTRY_POINT_GROUP

datas = collect_data_files("hinshi", includes=["*.hinshi", "MODEL-NOTICE.md"])
datas += copy_metadata("hinshi")  # It holds the version and the licences.
hiddenimports = ["hinshi.glossary", "hinshi.pattern"]  # These are imported by name, on first use.

for entry_point in entry_points(group=ENTRY_POINT_GROUP):
    hiddenimports.append(entry_point.module)
    datas += collect_data_files(entry_point.module)
    if entry_point.dist:
        datas += copy_metadata(entry_point.dist.name)
