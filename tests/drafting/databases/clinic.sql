-- Prefixed camelCase names, no declared keys, text keys, and dates and numbers kept as text.
CREATE TABLE "tblDoctor" ("DoctorID" TEXT, "DoctorName" TEXT, "Specialty" TEXT, "YearsOfPractice" TEXT);
INSERT INTO "tblDoctor" VALUES ('D-1', 'Ines Halloran', 'Cardiology', '9'), ('D-2', 'Rustam Beck', 'Dermatology', '21'), ('D-3', 'Noor Castell', 'Cardiology', '10');
CREATE TABLE "tblPatient" ("PatientID" INTEGER, "FullName" TEXT, "Gender" TEXT, "DOB" TEXT, "SSN" TEXT, "Notes" TEXT, "IsInsured" TEXT);
INSERT INTO "tblPatient" VALUES (1, 'José Núñez', 'M', '1961-05-02', '078-05-1120', 'call 212-555-0147', 'Y'), (2, '王芳', 'F', '1988-12-24', '219-09-9999', 'none', 'Y'), (3, 'Ada Pike', 'F', '2001-03-09', '457-55-5462', 'none', 'N'), (4, 'Ada Pike', 'F', '1975-08-30', '123-45-6789', 'none', 'Y');
CREATE TABLE "tblVisit" ("VisitID" INTEGER, "PatientID" INTEGER, "DoctorID" TEXT, "VisitDate" TEXT, "FollowUpDate" TEXT, "Fee" DOUBLE PRECISION);
INSERT INTO "tblVisit" VALUES (1, 1, 'D-1', '2025-01-09', '9/2/2025', 120), (2, 1, 'D-1', '2025-06-30', '1/8/2025', 80), (3, 2, 'D-2', '2025-07-01', '10/7/2025', 200), (4, 3, 'D-3', '2026-02-14', '1/3/2026', 95), (5, 9, 'D-1', '2026-03-01', '2/4/2026', 60), (6, 4, 'D-2', '2026-03-02', '3/4/2026', 45);
CREATE TABLE "tbl药品" ("编号" INTEGER, "名称" TEXT, "价格" DOUBLE PRECISION, "order" INTEGER, "Größe (ml)" INTEGER);
INSERT INTO "tbl药品" VALUES (1, '阿司匹林', 3.5, 1, 100), (2, '布洛芬', 7.5, 2, 250);
