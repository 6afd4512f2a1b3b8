references:
  payers:
    key: id
    label: name
    description: Insurers.
values:
  allergies.description: {description: What a patient is allergic to.}
  allergies.description1: {description: First reactions to an allergen.}
  allergies.description2: {description: Second reactions to an allergen.}
  careplans.description: {description: Plans of care.}
  careplans.reasondescription: {description: What a plan of care is for.}
  conditions.description: {description: Diagnoses and findings.}
  devices.description: {description: Devices.}
  encounters.description: {description: Kinds of visit.}
  encounters.encounterclass: {description: Classes of visit.}
  encounters.reasondescription: {description: What a visit is for.}
  imaging_studies.bodysite_description: {description: Parts of the body that were imaged.}
  imaging_studies.modality_description: {description: Ways of imaging.}
  imaging_studies.sop_description: {description: DICOM classes of image.}
  immunizations.description: {description: Vaccines.}
  medications.description: {description: Drugs.}
  medications.reasondescription: {description: What a drug is for.}
  organizations.name: {description: Hospitals and clinics.}
  organizations.city: {description: Where organizations are.}
  patients.city: {description: Where patients live.}
  patients.county: {description: Patients' counties.}
  patients.race: {}
  procedures.description: {description: Procedures.}
  procedures.reasondescription: {description: What a procedure is for.}
  supplies.description: {description: Consumables.}
entities:
  patients:
    key: id
    label: last
    description: Patients, by name.
    names:
      - kind: everyday
        sql: SELECT p.id, p.first || ' ' || p.last FROM patients p
    traits: SELECT p.id, p.first, p.city FROM patients p
  providers:
    key: id
    label: name
    description: Clinicians, by name.
    traits: SELECT id, city FROM providers
