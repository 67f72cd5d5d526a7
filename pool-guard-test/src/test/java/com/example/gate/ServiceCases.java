package com.example.gate;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** Run by {@link GateTest}, in a whole application and in a slice. */
abstract class ServiceCases {

    @Autowired
    Shop shop;

    @Autowired
    PlatformTransactionManager transactions;

    @Test
    @Guilty(id = "connection-leak", at = "leak")
    void leaksAndGoesOn() throws SQLException {
        shop.export();
        shop.browse();
    }

    @Test
    @Guilty(id = "connection-leak", at = "forgotten transaction")
    @Transactional(propagation = Propagation.NOT_SUPPORTED)
    void neverEndsATransaction() {
        shop.beginAndForget();
    }

    @Test
    @Guilty(id = "nested-acquisition", at = "audit")
    void nests() {
        shop.refund();
    }

    @Test
    @Transactional
    @Guilty(id = "nested-acquisition", at = "audit")
    void nestsInsideTheTestsTransaction() {
        shop.refund();
    }

    @ParameterizedTest
    @EnumSource
    @Guilty(id = "call-while-holding", at = "call in a transaction")
    void callsOnASocketThatIsAlreadyOpen(Clients client) {
        client.call();
        shop.pay(client);
    }

    @Test
    @Transactional
    @Guilty(id = "call-while-holding", at = "call in a transaction")
    void callsInsideTheTestsTransaction() {
        shop.pay(Clients.JDK);
    }

    @ParameterizedTest
    @EnumSource
    void callsAfterTheTransaction(Clients client) {
        shop.payAfterwards(client);
    }

    @Test
    @Transactional
    void hasOnlyTheTestsOwnTransaction() {
        shop.audit();
        shop.payAfterwards(Clients.JDK);
        shop.payOutsideTheTransaction();
        Clients.JDK.call();
    }

    @Test
    void opensATransactionItself() {
        new TransactionTemplate(transactions).executeWithoutResult(_ -> {
            shop.audit();
            shop.payAfterwards(Clients.JDK);
        });
    }

    @Test
    void handsAConnectionOver() throws SQLException {
        shop.handOver();
    }

    @Test
    void keepsALockOnPurpose() throws SQLException {
        shop.takeLock();
        shop.browse();
    }
}
