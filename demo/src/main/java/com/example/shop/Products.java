package com.example.shop;

import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;

interface Products extends JpaRepository<Product, Long> {

    /** Stands in for a query that takes the database this long. */
    @Query(nativeQuery = true, value = "select count(*) from poolguard_demo_product, pg_sleep(:seconds)")
    long search(double seconds);

    @Modifying
    @Query("update Product p set p.stock = p.stock + 1 where p.id = :id")
    void restock(long id);
}
