"""A small shop, and queries on it, for the plan view's tests and its picture."""

import datetime

import pyarrow

TABLES = {
    "customers": pyarrow.table(
        {
            "id": range(40),
            "name": [f"customer {i}" for i in range(40)],
            "country": [("DK", "NZ", "PE", None)[i % 4] for i in range(40)],
        }
    ),
    "orders": pyarrow.table(
        {
            "id": range(1200),
            "customer": [i * 7 % 40 for i in range(1200)],
            "placed": [
                datetime.date(2024, 1, 1) + datetime.timedelta(i % 500) for i in range(1200)
            ],
            "price": [5.0 + i * 13 % 90 for i in range(1200)],
            "discount": [i % 3 / 4 for i in range(1200)],
        }
    ),
}

REVENUE = """
    select country, sum(price * (1 - discount)) as revenue
    from customers join orders on customers.id = customer
    where placed >= date '2025-01-01' and country is not null
    group by country order by revenue desc"""
