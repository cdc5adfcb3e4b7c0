"""SQL that reads a time, a number or a yes or no from text, and gives null for anything else.

The first branch of each expression takes clean input; DuckDB runs the others on the rows left.
"""

from wardcast.loading.tables import Column
from wardcast.sql import literal

_ISO_TIME = r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?)?"
_DATE_AND_CLOCK = (
    r"(?i)^(.+?)(?:[T ,]+(\d\d?):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))? *(?:([AP])\.?M\.?)?"
    r" *(Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?)?$"
)
_CLOCK_PARTS = ["day", "hour", "minute", "second", "half", "utc", "sign", "east_h", "east_m"]
# A date whose day and month could be either way round.
NUMERIC_DATE = r"^(\d\d?)[-/. ]+(\d\d?)[-/. ]+\d\d"

_SPACER = r"[\pZ\x27’]"
_GROUPED = r"[1-9]\d{{0,2}}(\{mark}\d{{3}})+"
POINT_NUMBER = rf"[+-]?(\d*|{_GROUPED.format(mark=',')})(\.\d*)?([eE][+-]?\d+)?"
COMMA_NUMBER = rf"[+-]?(\d*|{_GROUPED.format(mark='.')})(,\d*)?([eE][+-]?\d+)?"

YES = ("true", "t", "yes", "y", "1", "1.0", "1,0")
NO = ("false", "f", "no", "n", "0", "0.0", "0,0")
_NULLS = ("", "NULL", "null", "Null", r"\N")
_NOT_AVAILABLE = ("NaN", "NA", "N/A", "n/a", "#N/A", "<NA>", "nan")


def words_for_nothing(column: Column) -> tuple[str, ...]:
    if column.kind != "text":
        return (*_NOT_AVAILABLE, *_NULLS, "None", "NaT", "-")
    if column.is_verbatim:
        return ("",)
    # Where a value must be given, NA is one: sodium, or the name of a ward.
    return _NULLS if column.required else _NULLS + _NOT_AVAILABLE


def cleaned(text: str, column: Column) -> str:
    """Trimmed, and null if it is a word for nothing. Few values need either, and both are slow."""
    words = words_for_nothing(column)
    listed = f"[{', '.join(map(literal, words))}]"
    starts, ends = (
        f"{test}({text}, ' ') or {test}({text}, chr(160))" for test in ("prefix", "suffix")
    )
    return f"""case
        when {text} >= '0' and {text} < ':' and not ({ends}) then {text}
        when {text} is null or {text} = {literal(words[0])} then null
        when {starts} or {ends} then if(list_contains({listed}, trim({text})), null, trim({text}))
        when strlen({text}) > {max(map(len, words))} then {text}
        when not list_contains({listed}, {text}) then {text}
    end"""


def _let(name: str, value: str, body: str) -> str:
    """Compute a value once: DuckDB shares no work between the branches of a CASE."""
    return f"list_transform([{value}], lambda {name}: {body})[1]"


def time_from(text: str, order: str | None, timezone: str, short_years: bool) -> str:
    """Without an order, 'dmy' or 'mdy', a date that needs one is null."""
    year_last = ["%d-%b", "%d-%B", "%b-%d", "%B-%d"]
    if order:
        year_last.append("%d-%m" if order == "dmy" else "%m-%d")

    def read(year: str) -> str:
        return f"try_strptime(d, {[f'{start}-{year}' for start in year_last]})"

    # %Y would take a year of two digits as it stands, so its length is checked first.
    day = _let(
        "d",
        "regexp_replace(p.day, '[-/., ]+', '-', 'g')",
        rf"""case
            when regexp_full_match(d, '\d{{4}}-\d\d?-\d\d?') then try_strptime(d, '%Y-%m-%d')
            when regexp_full_match(d, '(1[89]|2\d)\d{{6}}') then try_strptime(d, '%Y%m%d')
            when regexp_matches(d, '-\d{{4}}$') then {read("%Y")}
            when {short_years} and regexp_matches(d, '-\d\d$') then {read("%y")}
        end""",
    )

    def part(name: str) -> str:
        return f"coalesce(try_cast(replace(p.{name}, ',', '.') as double), 0)"

    hour = f"""case
        when p.half = '' and {part("hour")} * 60 + {part("minute")} <= 1440 then {part("hour")}
        when {part("hour")} <= 12 then {part("hour")} % 12 + if(lower(p.half) = 'p', 12, 0)
    end"""
    seconds = f"({hour}) * 3600 + {part('minute')} * 60 + {part('second')}"
    offset = f"if(p.sign = '-', -60, 60) * ({part('east_h')} * 60 + {part('east_m')})"
    moment = _let(
        "t",
        f"{day} + to_microseconds(cast(({seconds} - {offset}) * 1e6 as bigint))",
        f"if(p.utc || p.sign = '', t, timezone({literal(timezone)}, timezone('UTC', t)))",
    )
    parts = f"regexp_extract({text}, '{_DATE_AND_CLOCK}', {_CLOCK_PARTS})"
    return f"""case
        when {text} is null then null
        when {text} like '____-__-__ __:__:__' or regexp_full_match({text}, '{_ISO_TIME}')
            then try_cast({text} as timestamp)
        else {_let("p", parts, moment)}
    end"""


def bare_number(text: str) -> str:
    """Without the < or > of a bound, and without spaces or apostrophes between thousands."""
    unbounded = rf"regexp_replace(replace({text}, '−', '-'), '^[<>≤≥]=? *', '')"
    is_grouped = rf"regexp_full_match(u, '[+-]?\d{{1,3}}({_SPACER}\d{{3}})+([.,]\d*)?')"
    return _let("u", unbounded, f"if({is_grouped}, regexp_replace(u, '{_SPACER}', '', 'g'), u)")


def number_from(text: str, mark: str | None) -> str:
    """Without a decimal mark, a number with a comma is null. The mark decides only 1,234."""
    point = f"when regexp_full_match(n, '{POINT_NUMBER}') then replace(n, ',', '')"
    comma = (
        f"when regexp_full_match(n, '{COMMA_NUMBER}') then replace(replace(n, '.', ''), ',', '.')"
    )
    readings = {None: "n", ".": f"case {point} {comma} end", ",": f"case {comma} {point} end"}
    written = _let("n", bare_number(text), f"try_cast({readings[mark]} as double)")
    plain = f"try_cast({text} as double)"
    if mark == ",":
        plain = f"if(contains({text}, '.'), null, try_cast(replace({text}, ',', '.') as double))"
    return f"case when {text} is not null then coalesce({plain}, {written}) end"


def boolean_from(text: str) -> str:
    word = f"lower({text})"
    return f"case when {word} in {YES} then true when {word} in {NO} then false end"
