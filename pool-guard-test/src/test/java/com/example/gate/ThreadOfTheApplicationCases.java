package com.example.gate;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

/** Nothing ties such a thread to one of several parallel tests, so this runs alone. */
@Isolated
@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT, properties = ApplicationCases.POOL)
class ThreadOfTheApplicationCases {

    @Test
    @Guilty(id = "connection-leak", at = "leak")
    void leaks(@Autowired Shop shop) throws Exception {
        shop.exportOnItsOwnThreads();
    }
}
