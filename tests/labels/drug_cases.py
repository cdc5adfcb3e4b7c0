"""Orders as pharmacies write them: (name, route) and the ingredients and use that they mean."""

TREATMENT, PROPHYLAXIS, NOT_SYSTEMIC, CDI, ACID = "treatment", "prophylaxis", "local", "cdi", "acid"
PLAIN = "ceftriaxone meropenem ertapenem imipenem linezolid daptomycin fluconazole"

DRUG_CASES = {
    **{(name, "IV"): (name, TREATMENT) for name in PLAIN.split()},
    ("fidaxomicin", "PO"): ("fidaxomicin", CDI),
    ("CefTRIAXone", "iv push"): ("ceftriaxone", TREATMENT),
    ("Rocephin", "IM"): ("ceftriaxone", TREATMENT),
    ("NEO*IV*Ampicillin", "IV"): ("ampicillin", TREATMENT),
    ("Sulfameth/Trimethoprim DS", "PO/NG"): ("trimethoprim-sulfamethoxazole", PROPHYLAXIS),
    ("Sulfameth/Trimethoprim", "IV"): ("trimethoprim-sulfamethoxazole", TREATMENT),
    ("Céfépime2g", "Intraveineuse"): ("cefepime", TREATMENT),
    ("Piperacilline 4 g / tazobactam 0,5 g", "i.v."): ("piperacillin-tazobactam", TREATMENT),
    ("Zosyn (piperacillin)", "IV"): ("piperacillin-tazobactam", TREATMENT),
    ("Penicillin V Potassium", "per os"): ("phenoxymethylpenicillin", TREATMENT),
    ("Penicillin G Potassium", "IV DRIP"): ("benzylpenicillin", TREATMENT),
    ("Sodium chloride 0.9% with meropenem", "IV"): ("meropenem", TREATMENT),
    ("Colistin for injection or inhalation", "IV"): ("colistin", TREATMENT),
    ("Metronidazole", "PR"): ("metronidazole", TREATMENT),
    ("Erythromycin", "NG"): ("erythromycin", PROPHYLAXIS),
    ("Cefazolin", "IV"): ("cefazolin", PROPHYLAXIS),
    ("Vancomycin", "PO"): ("vancomycin", CDI),
    ("Vancomycin Enema", "PR"): ("vancomycin", CDI),
    ("Rifaximin", "PO"): ("rifaximin", NOT_SYSTEMIC),
    ("Nystatin", "PO"): ("nystatin", NOT_SYSTEMIC),
    ("Ciprofloxacin", "BOTH EYES"): ("ciprofloxacin", NOT_SYSTEMIC),
    ("Tobramycin", "NEB"): ("tobramycin", NOT_SYSTEMIC),
    ("Vancomycin Antibiotic Lock", "IV"): ("vancomycin", NOT_SYSTEMIC),
    ("Vancomycin", "IV lock"): ("vancomycin", NOT_SYSTEMIC),
    ("Meropenem", "some new route"): ("meropenem", NOT_SYSTEMIC),
    ("Neomycin-Bacitracin", "TP"): ("bacitracin neomycin", NOT_SYSTEMIC),
    ("Silver Sulfadiazine", None): ("silver sulfadiazine", NOT_SYSTEMIC),
    ("Gentamicin eye drops", None): ("gentamicin", NOT_SYSTEMIC),
    ("Metronidazole cream", None): ("metronidazole", NOT_SYSTEMIC),
    ("Vancomycin", None): ("vancomycin", TREATMENT),
    ("Vancomycin Oral Liquid", None): ("vancomycin", CDI),
    ("Esomeprazole", "IV"): ("esomeprazole", ACID),
    ("Pepcid", "PO"): ("famotidine", ACID),
    ("Penicillamine", "PO"): ("", None),
    ("Heparin", "SC"): ("", None),
    ("Newcillin in sodium chloride", "IV"): ("", None),
    ("'; -- .* % _ (", "IV"): ("", None),
    # These rest on the site's own dictionaries.
    ("Trial drug X.1 (blinded)", "IV"): ("meropenem", TREATMENT),
    ("Trial drug XY1", "IV"): ("", None),
    ("Cefazolin", "PO"): ("cefazolin", TREATMENT),
    ("Azithromycin", "NG"): ("azithromycin", PROPHYLAXIS),
}

SITE_DICTIONARIES = {
    "drug_names": "name,ingredient\ntrial drug X.1,Meropenem\n.*,meropenem",
    "prophylaxis": "ingredient,route,is_prophylaxis\nazithromycin,PO,\ncefazolin,oral,false",
}
