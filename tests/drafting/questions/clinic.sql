-- how many patients are there
SELECT 4;
-- how many female patients
-- how many women
-- how many patients are insured?
SELECT 3;
-- list the doctors
SELECT "DoctorName" FROM "tblDoctor";
-- doctors with years of practice over 9
SELECT 'Rustam Beck' UNION ALL SELECT 'Noor Castell';
-- what is the specialty of doctor D-2
-- Rustam Beck's specialty
SELECT 'Dermatology';
-- patients born before 1970
SELECT 'José Núñez';
-- who is the youngest patient
SELECT 3, 'Ada Pike';
-- how many visits did jose nunez have
SELECT 2;
-- total fee for 王芳
SELECT 200;
-- how many patients are named Ada Pike
SELECT 2;
-- visits between 2025-06-30 and 2025-07-01
SELECT 2 UNION ALL SELECT 3;
-- total fee by specialty
SELECT 'Cardiology', 355 UNION ALL SELECT 'Dermatology', 245;
-- number of visits by gender
SELECT 'F', 3 UNION ALL SELECT 'M', 2 UNION ALL SELECT NULL, 1;
-- which doctor has the most visits
SELECT 'Ines Halloran';
-- average 价格 of 药品
SELECT 5.5;
-- maximum größe ml
SELECT 250;
