package com.example.staged;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;
import javax.sql.DataSource;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.impl.DirectSchedulerFactory;
import org.quartz.impl.jdbcjobstore.JobStoreTX;
import org.quartz.impl.jdbcjobstore.PostgreSQLDelegate;
import org.quartz.simpl.SimpleThreadPool;
import org.quartz.utils.ConnectionProvider;
import org.quartz.utils.DBConnectionManager;

/** A real Quartz job store, which works in transactions of its own. */
final class Reminders implements AutoCloseable {
    private final Scheduler scheduler;

    Reminders(DataSource pool) throws Exception {
        String name = UUID.randomUUID().toString();
        DBConnectionManager.getInstance().addConnectionProvider(name, new ConnectionProvider() {
            @Override
            public Connection getConnection() throws SQLException {
                return pool.getConnection();
            }

            @Override
            public void initialize() {}

            @Override
            public void shutdown() {}
        });
        JobStoreTX store = new JobStoreTX();
        store.setDataSource(name);
        store.setDriverDelegateClass(PostgreSQLDelegate.class.getName());
        DirectSchedulerFactory.getInstance()
                .createScheduler(name, name, new SimpleThreadPool(1, Thread.NORM_PRIORITY), store);
        scheduler = DirectSchedulerFactory.getInstance().getScheduler(name);
    }

    void add() {
        try {
            scheduler.addJob(JobBuilder.newJob(Job.class).storeDurably().build(), true);
        } catch (SchedulerException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() throws SchedulerException {
        scheduler.shutdown();
    }
}
