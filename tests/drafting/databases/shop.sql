-- Plural names, declared keys, a key to its own table, a bridge, sensitive columns and a view.
CREATE TABLE categories (id INTEGER PRIMARY KEY, name TEXT);
INSERT INTO categories VALUES (1, 'Garden Tools'), (2, 'Kitchen'), (3, 'Toys');
CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, category_id INTEGER REFERENCES categories (id), price DECIMAL(10, 2), weight_kg DOUBLE PRECISION, discontinued BOOLEAN);
INSERT INTO products VALUES (1, 'Trowel', 1, 9.5, 0.3, FALSE), (2, 'Hedge Shears', 1, 31, 1.4, FALSE), (3, 'Copper Kettle', 2, 64, 1.1, TRUE), (4, 'Whisk', 2, 6.25, 0.1, FALSE), (5, 'Kite', 3, 18, 0.2, FALSE), (6, '100% Wool Bear', NULL, 22, 0.5, FALSE);
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, email TEXT, password_hash TEXT, city TEXT, country TEXT, age INTEGER, signup_date DATE);
INSERT INTO customers VALUES (1, 'Odile Marchand', 'odile@example.org', 'a1', 'Lyon', 'France', 34, '2023-02-01'), (2, 'Bram Okafor', 'bram@example.org', 'b2', 'Paris', 'France', 52, '2023-07-19'), (3, 'Sunniva Dahl', NULL, 'c3', 'Bergen', 'Norway', 28, '2024-01-05'), (4, 'Teo Brandt', 'teo@example.org', 'd4', 'Bonn', 'Germany', 45, '2024-03-30'), (5, 'Ilse Brandt', 'ilse@example.org', 'e5', 'Bonn', 'Germany', 19, '2025-01-11'), (6, 'Yara Quint', 'yara@example.org', 'f6', 'Paris', 'France', 61, '2025-02-02');
CREATE TABLE employees (id INTEGER PRIMARY KEY, first_name TEXT, last_name TEXT, department TEXT, salary INTEGER, hire_date DATE, manager_id INTEGER REFERENCES employees (id));
INSERT INTO employees VALUES (1, 'Maren', 'Voss', 'Sales', 90000, '2019-04-01', NULL);
INSERT INTO employees VALUES (2, 'Piet', 'Lund', 'Sales', 52000, '2021-09-15', 1), (3, 'Anouk', 'Reyes', 'Support', 48000, '2022-01-10', 1);
INSERT INTO employees VALUES (4, 'Caspar', 'Lund', 'Support', 41000, '2022-06-20', 3), (5, 'Wen', 'Tao', 'Support', 43000, '2024-11-04', 1);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers (id), employee_id INTEGER REFERENCES employees (id), order_date TIMESTAMP, shipped_date DATE, status TEXT, total_amount DECIMAL(10, 2));
INSERT INTO orders VALUES (1, 1, 2, '2024-01-15 09:00:00', '2024-01-17', 'shipped', 40.5), (2, 1, 2, '2024-03-31 23:30:00', '2024-04-02', 'shipped', 64), (3, 2, 1, '2024-12-31 18:00:00', '2025-01-03', 'shipped', 124), (4, 3, 2, '2025-02-10 12:00:00', NULL, 'cancelled', 18), (5, 4, 3, '2025-03-03 08:15:00', NULL, 'pending', 12.5), (6, 1, 2, '2025-03-20 10:00:00', NULL, 'pending', 36), (7, 2, NULL, '2026-06-12 10:00:00', NULL, 'pending', 9.5);
CREATE TABLE order_items (order_id INTEGER REFERENCES orders (id), product_id INTEGER REFERENCES products (id), quantity INTEGER, PRIMARY KEY (order_id, product_id));
INSERT INTO order_items VALUES (1, 1, 1), (1, 2, 1), (2, 3, 1), (3, 2, 4), (4, 5, 1), (5, 4, 2), (6, 5, 2), (7, 1, 1);
CREATE TABLE refunds (id INTEGER PRIMARY KEY, order_id INTEGER REFERENCES orders (id), reason TEXT);
CREATE VIEW bargains AS SELECT name AS bargain_name, price AS offer FROM products WHERE price < 10;
