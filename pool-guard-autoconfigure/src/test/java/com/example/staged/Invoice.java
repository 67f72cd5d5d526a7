package com.example.staged;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.TableGenerator;

/** Its id comes from a table, which Hibernate reads on a second connection. */
@Entity
public class Invoice {
    @Id
    @GeneratedValue(strategy = GenerationType.TABLE, generator = "invoices")
    @TableGenerator(
            name = "invoices",
            table = "ids",
            pkColumnName = "name",
            valueColumnName = "last",
            allocationSize = 1)
    Long id;
}
