"""The simulated pharmacy: what is prescribed for each purpose, and how it is spelled."""

import numpy as np
import pandas as pd

from wardcast.simulator.wards import during_stay

# `kind` is what the C. difficile hazard sees. The first four purposes share no ingredient,
# so an order for one of them never continues a course that was started for another.
FORMULARY = pd.DataFrame(
    [
        ("on_arrival", "CefTRIAXone", "ceftriaxone 2 g injection", "IV", "high_risk"),
        ("on_arrival", "Ampicillin-Sulbactam", "Unasyn", "IV", "high_risk"),
        ("on_arrival", "Levofloxacin", "LEVOFLOXACIN 750 MG TAB", "PO", "high_risk"),
        ("on_arrival", "Gentamicin Sulfate", "gentamicin", "IV", "antibiotic"),
        ("on_arrival", "Daptomycin", "DAPTOmycin 500 mg", "IV", "antibiotic"),
        ("step_down", "Ciprofloxacin HCl", "Cipro", "PO", "high_risk"),
        ("step_down", "Cephalexin", "cephalexin 500 mg capsule", "NG", "high_risk"),
        ("acquired", "Piperacillin-Tazobactam", "Zosyn", "IV", "high_risk"),
        ("acquired", "CefePIME", "cefepime 2 g", "IV", "high_risk"),
        ("acquired", "CefTAZidime", "ceftazidime", "IV", "high_risk"),
        ("acquired", "Linezolid", "Zyvox", "IV", "antibiotic"),
        ("added_cover", "Vancomycin", "Vancomycin HCl 1 g", "IV", "antibiotic"),
        ("surgery", "CefazoLIN", "cefazolin 2 g", "IV", "prophylaxis"),
        ("gut_motility", "Erythromycin", "erythromycin 250 mg", "IV", "prophylaxis"),
        ("local", "Tobramycin 0.3% Ophth Soln", "tobramycin eye drops", "BOTH EYES", "other"),
        ("local", "Gentamicin 0.1% Cream", "gentamicin cream", "TP", "other"),
        ("local", "Clotrimazole Cream", "clotrimazole 1% cream", "TP", "other"),
        ("local", "Nystatin Oral Suspension", "nystatin", "PO", "other"),
        ("c_difficile", "Vancomycin Oral Liquid", "Vancomycin", "PO", "other"),
        ("acid", "Pantoprazole", "Protonix", "IV", "proton_pump_inhibitor"),
        ("acid", "Omeprazole", "omeprazole 20 mg capsule", "PO", "proton_pump_inhibitor"),
        ("acid", "Lansoprazole Oral Disintegrating Tab", "Prevacid", "NG", "proton_pump_inhibitor"),
        ("acid", "Famotidine", "Pepcid", "IV", "h2_antagonist"),
        ("acid", "Ranitidine", "ranitidine 150 mg", "PO", "h2_antagonist"),
        ("routine", "Acetaminophen", "paracetamol 1 g", "PO", "other"),
        ("routine", "Heparin", "heparin sodium 5000 units", "SC", "other"),
        ("routine", "Furosemide", "Lasix", "IV", "other"),
        ("routine", "Metoprolol Tartrate", "metoprolol 25 mg", "PO", "other"),
    ],
    columns=["purpose", "name", "other_name", "route", "kind"],
)


def choose(rng: np.random.Generator, purpose: str, size: int) -> np.ndarray:
    """Rows of the formulary that serve a purpose."""
    return rng.choice(np.flatnonzero(FORMULARY["purpose"] == purpose), size)


def prescribe(
    rng: np.random.Generator,
    stays: pd.DataFrame,
    product: np.ndarray,
    start: np.ndarray | pd.Series,
    stop: np.ndarray | pd.Series,
) -> pd.DataFrame:
    """An order for each stay that reaches `start`, ended by discharge at the latest."""
    orders = during_stay(stays, "started_at", product=product, started_at=start, stopped_at=stop)
    orders = orders.join(FORMULARY, on="product")
    orders["drug"] = orders["name"].where(rng.random(len(orders)) < 0.7, orders["other_name"])
    return orders[["stay", "drug", "route", "started_at", "stopped_at", "kind"]]
