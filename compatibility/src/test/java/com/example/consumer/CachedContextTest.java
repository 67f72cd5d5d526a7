package com.example.consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.poolguard.PoolGuard;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

/** Two classes with the same configuration share one cached context. */
@SpringBootTest
class CachedContextTest {

    private static final Set<PoolGuard> SEEN = new HashSet<>();

    @Autowired
    private PoolGuard guard;

    @Autowired
    private Notes notes;

    @Test
    void keepsReporting() {
        SEEN.add(guard);
        String before = guard.report().time();
        assertThat(notes.count()).isZero();
        await().until(() -> !guard.report().time().equals(before)
                && guard.report().pools().get("dataSource").littlesLaw() != null);
        assertThat(SEEN).hasSize(1);
    }
}
