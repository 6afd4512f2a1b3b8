# Questions that a draft must not answer, by why. A near reading would give a wrong number.
shop:
  a word with no place:
    - how many loyal customers
    - median price of products
    - customers who complained
    - second most expensive product
    - will it rain?
    - how many customers have only pending orders
    - orders per customer email verified
  two readings:
    - how many customers are in France and Germany
    - customers over 40 and in France or under 20
    - who placed order 4
    - customers who bought Kite and Whisk
    - how many products did Odile Marchand buy
    - which customer has the highest amount
    - which city has the highest age
    - which customer has the fewest orders
    - the oldest customers
    - how many orders in March
  no such figure:
    - average number of orders per customer
    - how many customers and products
    - number of customers and number of French customers
    - average name of customers
    - names of refunds
    - total price of orders
    - products sold in 2024 in Lyon by weight
    - number of orders for each customer with pending orders
    - customers older than 50 and younger than 20
    - how many employees attended
    - the oldest employee
  not held:
    - how many customers are in Spain
    - how many orders does Zed Nobody have
    - how many customers have the email nobody@example.org
clinic:
  dates that do not sort:
    - visits with follow up date after 2025
    - latest follow up date
  namesakes:
    - how many visits did Ada Pike have
travel:
  either role:
    - number of flights per airport
    - how many flights at Quarry Field
    - which airport has the most flights
school:
  all is not any:
    - pupils who took all courses
    - which pupils took every course
    - how many pupils took every course
    - how many courses have different teachers
  either role:
    - pupils who live in Leeds
  a row's or a total:
    - which continent has the largest population
    - how many continents have a population over 500
    - what is the population of Asia
  a group's own or the whole's:
    - number of teachers older than average in each department
  the last is not the highest:
    - what is the last score
  two questions in one:
    - What are the grades of pupils and how many teachers are there?
    - What is the grade of Ida. When was the course taken
  all that there are, or those in use:
    - What are the different degree type codes?
  another table's column of the same common name:
    - what are the descriptions of pupils
