package io.github.poolguard.internal.gate;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.diagnosis.AcceptedFindings;
import io.github.poolguard.internal.diagnosis.cause.Occurrences;
import io.github.poolguard.internal.pool.HikariPools;
import io.github.poolguard.internal.pool.PoolRegistry;
import io.github.poolguard.internal.pool.WatchedPool;
import io.github.poolguard.internal.spring.ApplicationCode;
import io.github.poolguard.internal.tracking.Hold;
import io.github.poolguard.internal.tracking.HoldListener;
import io.github.poolguard.internal.work.Work;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/** Hears of the borrows in one application context, and keeps those that are a test's work. Thread-safe. */
final class Gate implements HoldListener {

    private static final boolean LOGBACK =
            ClassUtils.isPresent("ch.qos.logback.classic.LoggerContext", Gate.class.getClassLoader());

    private static final boolean REACTOR_NETTY =
            ClassUtils.isPresent("reactor.netty.http.client.HttpClient", Gate.class.getClassLoader());

    final Owners owners = new Owners(this);

    private final Supplier<PoolRegistry> registry;
    private final Supplier<Code> code;
    private final AcceptedFindings accepted;
    private final boolean fails;

    Gate(ConfigurableApplicationContext context, AcceptedFindings accepted, boolean fails) {
        this.accepted = accepted;
        this.fails = fails;
        this.registry = SingletonSupplier.of(() -> context.getBean(GateCustomizer.REGISTRY, PoolRegistry.class));
        this.code = SingletonSupplier.of(() -> new Code(ApplicationCode.reader(context)));
    }

    Code code() {
        return code.get();
    }

    /** Gets what it needs of the context now, as that may be closed by the test's end. */
    void testBegins() {
        Objects.requireNonNull(registry.get());
        owners.testBegins();
        if (LOGBACK) {
            WatchingLogFilter.install();
        }
        if (REACTOR_NETTY) {
            WatchingReactor.install();
        }
    }

    @Override
    public void asked(Hold hold) {
        Task task = owners.current();
        Work work = hold.work();
        if (task != null && task.test != null && (work == null || work.kind() != Work.Kind.START_UP)) {
            Held held = new Held(hold, this, task.test, task, new Throwable());
            Habits.borrowing(held);
            held.begin();
        }
    }

    @Override
    public void acquired(Hold hold) {
        Held.of(hold).ifPresent(held -> held.acquired = true);
    }

    @Override
    public void ended(Hold hold) {
        Held.of(hold).ifPresent(Held::end);
    }

    /** Empty if it is accepted. */
    Optional<Offence> offence(Held held, Throwable stack, Function<Occurrences, Finding> describe) {
        WatchedPool pool = registry.get().find(held.hold.pool());
        Work work = held.hold.work();
        Finding finding = describe.apply(new Occurrences(
                pool == null ? "(closed)" : pool.name(),
                HikariPools.gauges(held.hold.pool()).maximum(),
                work == null ? null : work.name()));
        return Optional.of(new Offence(finding, held, List.of(stack.getStackTrace()), fails))
                .filter(_ -> accepted.mark(finding, null).accepted() == null);
    }

    /** Reports a leak and takes its connection back. One that is accepted may be meant, and is left open. */
    Optional<Offence> reclaim(Held leaked) {
        Optional<Offence> offence = offence(
                leaked, leaked.stack, found -> found.leak(leaked.reading().borrow()));
        leaked.end();
        offence.ifPresent(_ -> leaked.hold.evict());
        return offence;
    }
}
