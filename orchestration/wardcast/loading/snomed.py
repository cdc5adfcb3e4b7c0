"""A SNOMED CT release in RF2: the synonyms and is-a links that are active in its snapshot."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from wardcast.errors import WardcastError
from wardcast.loading.files import File, reading
from wardcast.settings import Settings

_SYNONYM = "900000000000013009"
_IS_A = "116680003"
_COLUMNS = {
    "Concept": "definitionStatusId",
    "Description": "conceptId languageCode typeId term caseSignificanceId",
    "Relationship": "sourceId destinationId relationshipGroup typeId characteristicTypeId "
    "modifierId",
}


def _active_rows(folder: Path, component: str) -> str:
    """An extension may revise a row of the edition beside it, so the latest version decides."""
    paths = sorted(folder.rglob(f"sct2_{component}_*Snapshot*.txt"))
    if not paths:
        raise WardcastError(
            f"{folder} holds no sct2_{component}_Snapshot file. Set snomed_path to the folder of "
            "an unpacked RF2 release, or leave it empty."
        )
    names = ["id", "effectiveTime", "active", "moduleId", *_COLUMNS[component].split()]
    files = ", ".join(File(path, folder).sql for path in paths)
    return f"""(
        from read_csv([{files}], delim='\t', quote='', escape='', header=true, auto_detect=false,
            columns={dict.fromkeys(names, "varchar")})
        qualify row_number() over (partition by id order by effectiveTime desc, active) = 1
            and active = '1'
    )"""


def load(connection: DuckDBPyConnection, relation: str, settings: Settings) -> None:
    connection.execute(f"create table {relation} (snomed_id text, term text, parent_id text)")
    if not settings["snomed_path"]:
        return
    folder = Path(settings["snomed_path"]).expanduser().resolve()
    concepts, descriptions, links = (_active_rows(folder, component) for component in _COLUMNS)
    with reading(File(folder, folder.parent), "Unpack the RF2 release again, and edit no file."):
        connection.execute(f"""
            insert into {relation} from (
                select conceptId as snomed_id, term, null from {descriptions}
                where typeId = '{_SYNONYM}'
                union select sourceId, null, destinationId from {links} where typeId = '{_IS_A}'
            ) where snomed_id in (select id from {concepts})
        """)
