package com.example.support;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Another client's idle sessions. */
public final class Crowd implements AutoCloseable {

    private final List<Connection> sessions = new ArrayList<>();

    public Crowd(Database login, int count) throws SQLException {
        while (sessions.size() < count) {
            sessions.add(login.connect());
        }
    }

    public int size() {
        return sessions.size();
    }

    @Override
    public void close() throws SQLException {
        for (Connection session : sessions) {
            session.close();
        }
    }
}
