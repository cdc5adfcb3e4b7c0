"""Input files built one patient at a time, with times as hours since 1 March 2020."""

from collections import defaultdict
from datetime import datetime, timedelta

import pandas as pd

from tests.sites import write_tables

START = datetime(2020, 3, 1)


def at(hour):
    return START + timedelta(hours=hour)


def hour_of(moment):
    return (moment - START) / timedelta(hours=1)


def written(time):
    """Text, such as a date alone, is written as it is."""
    return time if time is None or isinstance(time, str) else f"{at(time):%Y-%m-%d %H:%M:%S}"


class Records:
    def __init__(self):
        self.tables = defaultdict(list)

    def patient(self, name, born="1950-01-01"):
        self._name = name
        return self._add("patients", birth_date=born)

    def admit(self, start=0, end=400, units=None):
        """`units` maps each unit to the hour of entering it. By default all is spent on an ICU."""
        admission = f"{self._name} at {start}"
        self._add(
            "admissions",
            admission_id=admission,
            admitted_at=written(start),
            discharged_at=written(end),
        )
        units = units or {"ICU": start}
        for (unit, entered), left in zip(units.items(), [*units.values(), end][1:], strict=True):
            self.tables["unit_stays"].append(
                {
                    "admission_id": admission,
                    "unit": unit,
                    "is_icu": "ICU" in unit,
                    "entered_at": written(entered),
                    "left_at": written(left),
                }
            )
        return self

    def order(self, drug, start, stop=None, route="IV"):
        times = {"started_at": written(start), "stopped_at": written(stop)}
        return self._add("medications", drug=drug, route=route, **times)

    def culture(self, collected, result="negative", specimen="blood", organism=None):
        return self._test(specimen, "culture", collected, result, None, organism)

    def stool(self, collected, test="cdiff_pcr", result="positive", released=None, organism=None):
        return self._test("stool", test, collected, result, released, organism)

    def review(self, onset, decision, known=None):
        times = {"onset_at": written(onset), "available_at": written(known)}
        return self._add("infection_reviews", decision=decision, **times)

    def write(self, folder):
        return write_tables(folder, **{k: pd.DataFrame(rows) for k, rows in self.tables.items()})

    def _test(self, specimen, test, collected, result, released, organism):
        return self._add(
            "microbiology",
            specimen_id=f"{self._name} {specimen} {collected}",
            collected_at=written(collected),
            available_at=written(released),
            specimen=specimen,
            test=test,
            result=result,
            organism=organism,
        )

    def _add(self, table, **row):
        self.tables[table].append({"patient_id": self._name, **row})
        return self
