package com.example.shop;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import javax.sql.DataSource;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Two sound methods, and several with a classic mistake. */
@Service
class Shop {

    private final Products products;
    private final PaymentGateway payments;
    private final AuditTrail audit;
    private final Warehouse warehouse;
    private final DataSource dataSource;

    /** Kept only so that healing can give them back. */
    private final Queue<Connection> leaked = new ConcurrentLinkedQueue<>();

    private volatile boolean exportMended;

    Shop(Products products, PaymentGateway payments, AuditTrail audit, Warehouse warehouse, DataSource dataSource) {
        this.products = products;
        this.payments = payments;
        this.audit = audit;
        this.warehouse = warehouse;
        this.dataSource = dataSource;
    }

    String product() {
        return products.findById(3L).orElseThrow().name;
    }

    long browse() {
        return products.search(0.05);
    }

    long salesReport() {
        return products.search(0.8);
    }

    @Transactional
    void restockBestseller() {
        products.restock(1);
        products.search(0.08);
    }

    @Transactional
    void checkout() {
        Product product =
                products.findById(ThreadLocalRandom.current().nextLong(2, 101)).orElseThrow();
        payments.call();
        product.stock--;
    }

    String receipt() {
        Product product = products.findById(2L).orElseThrow();
        payments.call();
        return product.name;
    }

    void export() throws SQLException {
        Connection connection = dataSource.getConnection();
        leaked.add(connection);
        try (Statement statement = connection.createStatement()) {
            statement.execute("select * from poolguard_demo_product where name <> 'discontinued'");
        }
        if (exportMended) {
            // It was still queueing when the leak was healed.
            returnLeaked();
        }
    }

    @Transactional
    void refund() throws SQLException {
        products.search(0.05);
        audit.record();
    }

    @Transactional
    long reserve() {
        products.search(0.05);
        return warehouse.stock().join();
    }

    void mendExport(boolean mended) throws SQLException {
        exportMended = mended;
        returnLeaked();
    }

    private void returnLeaked() throws SQLException {
        for (Connection connection = leaked.poll(); connection != null; connection = leaked.poll()) {
            connection.close();
        }
    }
}
