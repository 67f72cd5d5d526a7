package com.example.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "poolguard_demo_product")
class Product {

    @Id
    long id;

    String name = "";
    int stock;
}
