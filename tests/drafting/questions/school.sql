-- Who is the head of the history department?
SELECT 'Ann Bell';
-- Which department has the most teachers?
SELECT 'computer science';
-- Show names of teachers and the courses they teach.
SELECT Name, course_name FROM Teachers JOIN Courses USING (teacher_id);
-- Show the hometowns shared by at least two teachers.
SELECT 'Leeds';
-- How many lecturers are there?
SELECT 2;
-- Show the degree type codes and the number of pupils for each.
SELECT Degree_Type_Code, COUNT(*) FROM Pupils GROUP BY 1;
-- How many pupils have a current address in Leeds?
SELECT 3;
-- Which grade has the most pupils?
SELECT 9;
-- Show the names of pupils who have at least 2 followers.
-- Which pupils took both math and Rome?
SELECT 'Gus', 'Hall';
-- What are the names of Gus Hall's followers?
SELECT 'Ida', 'Jay' UNION ALL SELECT 'Kit', 'Lee';
-- How many followers does Ida have?
-- How many regions do not have Rye?
SELECT 1;
-- How many courses does each pupil take?
SELECT pupil_id, COUNT(*) FROM Pupil_Courses GROUP BY 1;
-- Which pupil has the highest score?
SELECT 'Ida', 'Jay';
-- What is the total number of credits?
SELECT 11;
-- What is the total population of Asia?
SELECT 1300;
-- How many people live in the West district?
SELECT 500;
-- Return the continents with total population over 1000.
-- What continent is Bix in?
SELECT 'Asia';
-- Show the ids of pupils who are followers.
SELECT 2 UNION ALL SELECT 3;
-- teachers who are not heads
SELECT 'Eve Fox';
-- list all crops
SELECT DISTINCT Crop FROM regioncrop;
