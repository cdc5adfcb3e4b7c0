"""Invented notes, each with its mentions in order as `concept:assertion`."""

IDS = {
    "dm": "73211009",
    "dm1": "46635009",
    "dm2": "44054006",
    "ckd": "709044004",
    "htn": "38341003",
    "chf": "84114007",
    "copd": "13645005",
    "hiv": "86406008",
    "cancer": "363346000",
    "lymphoma": "118600007",
    "crohn": "34000006",
    "dementia": "52448006",
    "pneumonia": "233604007",
    "sepsis": "91302008",
    "diarrhea": "62315008",
    "cdi": "186431008",
    "anemia": "271737000",
    "child": "9001",
    "grandchild": "9002",
    "own": "9100",
}
LONG_LINE = "On questioning today the patient firmly denies any recent fever, cough,"
WRAPPED = "On questioning today the patient firmly denies cough or any recent watery"

FIELD_CASES = {
    "is negative for diabetes": "dm:negated",
    "CKD: none": "ckd:negated",
    "no fever but has CKD": "ckd:present",
    "mother had diabetes": "dm:family",
    "r/o pneumonia": "pneumonia:possible",
    "h/o DM2": "dm2:historical",
    "diabetes insipidus": "",
    "pulmonary hypertension": "",
}

TERMS = {
    "Type 2 diabetes mellitus and HTN": "dm2:present htn:present",
    "Diabetes mellitus, type 1.": "dm1:present",
    "non-insulin-dependent diabetes, non-Hodgkin's lymphoma": "dm2:present lymphoma:present",
    "CROHN\u2019S\u00a0DISEASE; an\u00e9mia": "crohn:present anemia:present",
    "HTN/CHF,COPD": "htn:present chf:present copd:present",
    "Admitted with C. diff. No sepsis.": "cdi:present sepsis:negated",
    "prediabetes, admit, hearing aids, gestational diabetes mellitus": "",
    "Diabetes insipidus and diabetes.": "dm:present",
    "pulm. hypertension, ocular HTN, gestational DM": "",
    "A weak heart. Failure to thrive.": "",
    " .. ( \n\n": "",
}

SCOPE = {
    "No fever. Has diabetes.": "dm:present",
    "No fever.Diabetes on insulin": "dm:present",
    "No fever over 38.5 or diarrhea.": "diarrhea:negated",
    "Denies diabetes, HTN, or COPD.": "dm:negated htn:negated copd:negated",
    "No diarrhea; CKD": "diarrhea:negated ckd:present",
    "CHF (no recent flare), diabetes": "chf:present dm:present",
    "No infection (pneumonia) or anemia": "pneumonia:negated anemia:negated",
    "No change in her diabetes.": "dm:present",
    "Gram-negative sepsis": "sepsis:present",
    "Diabetes without complications, HTN": "dm:present htn:present",
    "Not on oxygen, COPD": "copd:present",
    "No fever, diabetes well controlled": "dm:present",
    "Has COPD, pneumonia was ruled out.": "copd:present pneumonia:negated",
    "HIV and C. diff were negative": "hiv:negated cdi:negated",
    "Pneumonia cannot be ruled out.": "pneumonia:possible",
    "Cannot rule out sepsis": "sepsis:possible",
    "?pneumonia": "pneumonia:possible",
    "Diabetes: no complications": "dm:present",
    "Diabetes: no, HTN: yes": "dm:negated htn:present",
    "non-diabetic with COPD": "dm:negated copd:present",
    "History of CHF presents with pneumonia": "chf:historical pneumonia:present",
    "Pneumonia, resolved": "pneumonia:historical",
    "Colon cancer in his father": "cancer:family",
    "Mother has diabetes and he has CKD": "dm:family ckd:present",
    "No family history of cancer": "cancer:negated",
    "Lives with her daughter and has dementia": "dementia:present",
    "Wife states he has dementia": "dementia:present",
    "Denies fever >101 or diarrhea": "diarrhea:negated",
    "No fluids -> sepsis": "sepsis:present",
    "Daughter at bedside, patient with dementia": "dementia:present",
    "Son at bedside, pt had pneumonia": "pneumonia:present",
    "Does the patient have diabetes? No.": "dm:negated",
    "No known CHF or COPD": "chf:negated copd:negated",
    "No fever and a history of COPD": "copd:historical",
    "Non-smoker with COPD": "copd:present",
    "No PMH of COPD": "copd:negated",
    "Her partner has HIV": "hiv:family",
    "C. diff PCR negative": "cdi:negated",
    "C. diff toxin assay came back negative": "cdi:negated",
    "Sepsis, cultures negative": "sepsis:present",
    "Sepsis with negative cultures": "sepsis:present",
    "Pneumonia, no sepsis": "pneumonia:present sepsis:negated",
    "Mother died of cancer, father of CHF": "cancer:family chf:family",
    "Diabetes runs in the family": "dm:family",
    "Mother of two with diabetes": "dm:present",
    "No medication for diabetes": "dm:present",
    "Not on insulin for diabetes": "dm:present",
    "Never diagnosed with diabetes": "dm:negated",
    "Has COPD and was never diagnosed with CHF": "copd:present chf:negated",
    "Denies ever being diagnosed with CHF": "chf:negated",
    "No longer has diarrhea": "diarrhea:negated",
    "No longer complains of diarrhea": "diarrhea:negated",
    "Neither of them has diabetes": "dm:negated",
    "No hx. of diabetes": "dm:negated",
    "Neg. for diabetes": "dm:negated",
    "Diabetes was never diagnosed": "dm:negated",
}

LAYOUT = {
    "No history of\ndiabetes": "dm:negated",
    f"{LONG_LINE}\r\ndiarrhea": "diarrhea:negated",
    f"{WRAPPED}\ndiarrhea": "diarrhea:negated",
    f"{WRAPPED} eyes\n- Diabetes": "dm:present",
    f"{WRAPPED} eyes\nDiabetes: on insulin": "dm:present",
    "Has chronic kidney\ndisease": "ckd:present",
    "No fever\nDiabetes\nNo CHF\nCOPD": "dm:present chf:negated copd:present",
    "1. No fever\n2. Diabetes": "dm:present",
    "Denies:\n1. fever\n2. diarrhea\n\nCOPD": "diarrhea:negated copd:present",
    "FAMILY HISTORY: Diabetes. Cancer.\nASSESSMENT: CHF": "dm:family cancer:family chf:present",
    "Family History\n\nDiabetes\nHTN\n\nCOPD flare": "dm:family htn:family copd:present",
    "FH: diabetes. Patient has CKD.": "dm:family ckd:present",
    "PMH:\n- HTN\n- no CHF\nPlan:\nTreat sepsis": "htn:historical chf:negated sepsis:present",
    "Family history reviewed. Diabetes is worse.": "dm:present",
}

DRUGS = {
    "Took Cipro and omeprazole": "ciprofloxacin:present omeprazole:present",
    "Allergic to amoxicillin, has COPD": "amoxicillin:allergy copd:present",
    "Cefazolin allergy, on meropenem": "cefazolin:allergy meropenem:present",
    "Allergies: Bactrim. Started on Zosyn.": "trimethoprim-sulfamethoxazole:allergy "
    "piperacillin-tazobactam:present",
    "ALLERGIES:\nKeflex\nMEDICATIONS:\nPepcid": "cefalexin:allergy famotidine:present",
    "NKDA, on Cipro": "ciprofloxacin:present",
    "No recent antibiotics": "antibiotic:negated",
    "Glucose 90, potassium 4": "",
}

SITE_TERMS = """term,snomed_id
    o'brien (x+)* 100%,9100
    .*,9100
    alpha beta,9100
    beta gamma delta,9001
    stroke,
"""
SITE_DICTIONARIES = {
    "Has O'Brien (x+)* 100%": "own:present",
    "Has O'Brien xx 100": "",
    "alpha beta gamma delta": "child:present",
    "stroke": "",
    "Zilch diabetes": "dm:negated",
}

RELEASE = {
    "Sugar sickness": "dm:present",
    'Has "fizzy" syndrome': "child:present",
    "No deep fizz": "grandchild:negated",
    "withdrawn wording, retired malady, unlinked malady, fizzy disorder, all": "",
}

CASES = FIELD_CASES | TERMS | SCOPE | LAYOUT | DRUGS | SITE_DICTIONARIES | RELEASE
