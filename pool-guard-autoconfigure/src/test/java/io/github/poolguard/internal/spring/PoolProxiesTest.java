package io.github.poolguard.internal.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.support.Contexts;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.internal.pool.PoolRegistry;
import io.github.poolguard.internal.support.Jvm;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.aop.MethodBeforeAdvice;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.target.SingletonTargetSource;

class PoolProxiesTest {

    @Test
    void theClassThatIsPreparedInTheBackgroundServesTheRealPool() {
        PoolRegistry registry = new PoolRegistry(Jvm.real());
        PoolProxies proxies = new PoolProxies(registry, null);
        HikariDataSource standIn = proxies.standIn();
        assertThat(standIn.isRunning()).isFalse();
        assertThat(registry.isEmpty()).isTrue();
        try (HikariDataSource pool = Contexts.h2().pool(1)) {
            assertThat(proxies.guard("pool", pool, null)).isNotSameAs(pool).hasSameClassAs(standIn);
        }
    }

    @Test
    void adviceOrATargetThatIsSetLaterGetsTheBorrows() throws SQLException {
        PoolProxies proxies = new PoolProxies(new PoolRegistry(Jvm.real()), null);
        try (HikariDataSource first = Contexts.h2().pool(1);
                HikariDataSource second = Contexts.h2().pool(1);
                HikariDataSource third = Contexts.h2().pool(1)) {
            HikariDataSource advised = proxies.guard("advised", first, null);
            HikariDataSource moved = proxies.guard("moved", second, null);
            advised.getConnection().close();
            List<String> calls = new ArrayList<>();

            ((Advised) advised).addAdvice(0, (MethodBeforeAdvice) (method, _, _) -> calls.add(method.getName()));
            ((Advised) moved).setTargetSource(new SingletonTargetSource(third));
            advised.getConnection().close();
            moved.getConnection().close();

            assertThat(calls).containsExactly("getConnection");
            assertThat(List.of(second.isRunning(), third.isRunning())).containsExactly(false, true);
        }
    }
}
