package com.example.gate;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** The same offences under each setting that lets them pass. Run by {@link GateTest}. */
abstract class Modes {

    @Test
    void offends(@Autowired Shop shop) throws SQLException {
        shop.refund();
        shop.pay(Clients.JDK);
        shop.export();
    }

    @SpringBootTest(properties = "poolguard.test.mode=WARN")
    static class Warns extends Modes {}

    @SpringBootTest(properties = "poolguard.test.mode=off")
    static class IsOff extends Modes {}

    @SpringBootTest
    static class Accepts extends Modes {

        static String baseline;

        @DynamicPropertySource
        static void paste(DynamicPropertyRegistry properties) {
            properties.add("poolguard.ignore", () -> baseline);
        }
    }
}
