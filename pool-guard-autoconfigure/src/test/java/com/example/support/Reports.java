package com.example.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.poolguard.Budget;
import io.github.poolguard.Finding;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.Report;
import io.github.poolguard.Severity;
import java.io.IOException;
import java.io.StringReader;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** Ways to ask a report a question. */
public final class Reports {

    private Reports() {}

    /** Waits for a report that passes the assertions, and returns it. */
    public static Report eventually(PoolGuard guard, int seconds, Consumer<Report> assertions) {
        AtomicReference<Report> passed = new AtomicReference<>();
        await().dontCatchUncaughtExceptions()
                .pollInSameThread()
                .atMost(Duration.ofSeconds(seconds))
                .untilAsserted(() -> {
                    Report report = guard.report();
                    try {
                        assertions.accept(report);
                    } catch (AssertionError | RuntimeException notYet) {
                        throw new AssertionError(notYet.getMessage() + "\nin " + report, notYet);
                    }
                    passed.set(report);
                });
        return passed.get();
    }

    public static Finding finding(Report report, String id) {
        return report.findings().stream()
                .filter(finding -> finding.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no finding " + id));
    }

    public static Budget budget(Report report, Budget.Scope scope) {
        return report.budgets().stream()
                .filter(budget -> budget.scope() == scope)
                .findFirst()
                .orElseThrow(() -> new AssertionError("no budget " + scope));
    }

    /** Tests share a JVM, so each may be warned of the pools that the others open; that is left out. */
    public static List<String> alarms(Report report) {
        return report.findings().stream()
                .filter(finding -> finding.severity() != Severity.INFO)
                .filter(finding -> !finding.id().equals("unwatched-pools"))
                .map(Finding::id)
                .toList();
    }

    /** The properties of a fix, loaded as a pasted file would be. */
    public static String[] pasted(Finding finding) throws IOException {
        Properties pasted = new Properties();
        pasted.load(new StringReader(finding.fix()));
        assertThat(pasted).isNotEmpty();
        return pasted.entrySet().stream().map(Object::toString).toArray(String[]::new);
    }

    /** What a budget requires without the other tests that are using the shared server. */
    public static long requiredAlone(Budget budget) {
        return budget.required() - budget.undeclaredClients();
    }
}
