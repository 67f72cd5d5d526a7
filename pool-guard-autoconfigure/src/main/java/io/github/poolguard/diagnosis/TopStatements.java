package io.github.poolguard.diagnosis;

import io.github.poolguard.server.ServerReading;
import io.github.poolguard.sizing.Figures;
import io.github.poolguard.tracking.Dialect;
import io.github.poolguard.tracking.SqlMask;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The server's costliest statements, fit to show. */
public final class TopStatements {

    private TopStatements() {}

    /** The server replaces constants, but leaves comments and the literals of utility statements. */
    public static List<Map<String, Object>> masked(ServerReading reading) {
        List<Map<String, Object>> shown = new ArrayList<>();
        for (ServerReading.TopStatement top : reading.topStatements()) {
            String sql = SqlMask.mask(top.sql(), Dialect.POSTGRESQL);
            if (sql != null) {
                shown.add(
                        Map.of("statement", sql, "calls", top.calls(), "meanMillis", Figures.round(top.meanMillis())));
            }
        }
        return List.copyOf(shown);
    }
}
