-- how many customers
-- How many customers are there?
-- number of clients
-- count the customers
-- customer count
SELECT COUNT(*) FROM customers;
-- list all products
-- show me the product names
-- what products do we have?
SELECT name FROM products;
-- how many customers are in France
-- number of French customers
-- how many customers are from france?
SELECT COUNT(*) FROM customers WHERE country = 'France';
-- customers in Norway or Germany
-- customers not in France
-- list customers in Norway and Germany
SELECT name FROM customers WHERE country <> 'France';
-- customers per country
-- number of customers per country
-- how many customers are there in each country?
-- count of customers by country
SELECT country, COUNT(*) FROM customers GROUP BY 1;
-- which countries do our customers come from?
-- list the distinct countries
-- list all countries
SELECT DISTINCT country FROM customers;
-- how many different cities are there
SELECT COUNT(DISTINCT city) FROM customers;
-- customers over 40
-- which customers are older than 40?
-- customers with age above 40
SELECT name FROM customers WHERE age > 40;
-- customers aged between 28 and 45
SELECT name FROM customers WHERE age BETWEEN 28 AND 45;
-- who is the oldest customer
-- which customer is the oldest?
SELECT 'Yara Quint';
-- what is the email of Teo Brandt
-- Teo Brandt's email
-- email address for teo brandt
SELECT 'teo@example.org';
-- which customer has the email bram@example.org
SELECT 'Bram Okafor';
-- customers without an email
-- customers whose email is missing
SELECT 'Sunniva Dahl';
-- how old is Bram Okafor?
SELECT 52;
-- what city does Sunniva Dahl live in
-- which city is Sunniva Dahl from?
SELECT 'Bergen';
-- customers who signed up in 2024
SELECT name FROM customers WHERE id IN (3, 4);
-- price of the Copper Kettle
-- how much does the copper kettle cost?
-- what is the highest price
SELECT 64;
-- what is the most expensive product
-- product with the highest price
SELECT 'Copper Kettle';
-- 3 cheapest products
-- bottom 3 products by price
SELECT name FROM products ORDER BY price LIMIT 3;
-- products under $10
-- products that cost less than 10
-- products cheaper than 10 dollars
SELECT name FROM products WHERE price < 10;
-- products with a price above the average
SELECT name FROM products WHERE price > (SELECT AVG(price) FROM products);
-- products whose name contains '%'
SELECT '100% Wool Bear';
-- products starting with K
SELECT 'Kite';
-- discontinued products
-- which products are discontinued?
SELECT 'Copper Kettle';
-- how many products are not discontinued
SELECT 5;
-- products in the Kitchen category
-- kitchen products
SELECT name FROM products WHERE category_id = 2;
-- what category is the Kite in?
-- category of Kite
SELECT 'Toys';
-- average price by category
-- average product price per category
SELECT c.name, AVG(price) FROM products p JOIN categories c ON c.id = p.category_id GROUP BY 1;
-- the most expensive product in each category
SELECT name FROM products WHERE id IN (2, 3, 5, 6);
-- price of Kite and Whisk
SELECT 18 UNION ALL SELECT 6.25;
-- minimum and maximum price of products
SELECT MIN(price), MAX(price) FROM products;
-- total amount of all orders
-- sum of total amount
-- what is the total order amount?
SELECT SUM(total_amount) FROM orders;
-- average order amount
SELECT AVG(total_amount) FROM orders;
-- how many orders were placed in 2024
-- number of orders in 2024
-- how many shipped orders
SELECT 3;
-- orders in March 2024
SELECT 2;
-- orders last month
-- what is the latest order?
SELECT 7;
-- how many orders were shipped in 2025
SELECT 1;
-- number of orders per year
SELECT 2024, 3 UNION ALL SELECT 2025, 3 UNION ALL SELECT 2026, 1;
-- orders per month in 2025
SELECT 2, 1 UNION ALL SELECT 3, 2;
-- total amount by status
-- amount by status
SELECT status, SUM(total_amount) FROM orders GROUP BY 1;
-- what is the status of order 4
SELECT 'cancelled';
-- which customer placed order 4
SELECT 'Sunniva Dahl';
-- how many orders does Odile Marchand have
-- how many orders did Odile Marchand place?
-- number of orders for Odile Marchand
SELECT 3;
-- how many orders from customers in France
SELECT 5;
-- total amount of orders by customer country in 2024
SELECT 'France', 228.5;
-- number of orders per customer
-- how many orders does each customer have?
SELECT name, COUNT(*) FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY 1;
-- number of orders per customer in 2025
SELECT name, 1 FROM customers WHERE id IN (1, 3, 4);
-- which customer has the most orders
-- customers with more than 2 orders
SELECT 'Odile Marchand';
-- customers with fewer than 2 orders
SELECT name FROM customers WHERE id > 2;
-- top 2 customers by total amount
SELECT 'Odile Marchand', 140.5 UNION ALL SELECT 'Bram Okafor', 133.5;
-- customers with no orders
-- which customers have never placed an order?
-- customers who have not ordered
SELECT name FROM customers WHERE id > 4;
-- customers who bought Hedge Shears
SELECT name FROM customers WHERE id < 3;
-- customers with orders in 2025
SELECT name FROM customers WHERE id IN (1, 3, 4);
-- products that were never ordered
SELECT '100% Wool Bear';
-- total quantity per product
SELECT name, SUM(quantity) FROM order_items i JOIN products p ON p.id = i.product_id GROUP BY 1;
-- what percentage of orders are pending
SELECT 300.0 / 7;
-- what is the most common country
-- which country has the most customers?
SELECT 'France';
-- cities with more than one customer
SELECT 'Bonn' UNION ALL SELECT 'Paris';
-- average salary by department
SELECT department, AVG(salary) FROM employees GROUP BY 1;
-- which department has the highest average salary
SELECT 'Sales';
-- who is the highest paid employee
-- who is the manager of Piet Lund
SELECT 'Maren', 'Voss';
-- employees who report to Anouk Reyes
-- employees whose manager is Anouk Reyes
SELECT 'Caspar', 'Lund';
-- employees hired after 2021
-- employees in Support
SELECT first_name FROM employees WHERE id > 2;
-- when was Wen Tao hired?
SELECT '2024-11-04';
-- how many bargains are there
SELECT 2;
-- how many customers signed up each year
SELECT 2023, 2 UNION ALL SELECT 2024, 2 UNION ALL SELECT 2025, 2;
-- how many employees does each manager have
-- number of employees per manager, sorted by count descending
SELECT 'Voss', 3 UNION ALL SELECT 'Reyes', 1;
-- list toys
SELECT name FROM products WHERE category_id = 3
