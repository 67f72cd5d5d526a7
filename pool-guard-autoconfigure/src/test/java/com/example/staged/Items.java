package com.example.staged;

import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;

public interface Items extends JpaRepository<Item, Long> {

    @Query(nativeQuery = true, value = "select count(*) from pg_sleep(:seconds)")
    long search(double seconds);

    @Modifying
    @Query("update Item set stock = stock + 1 where id = 1")
    void restock();
}
