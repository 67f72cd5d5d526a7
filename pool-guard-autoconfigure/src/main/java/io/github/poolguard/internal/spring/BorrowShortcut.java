package io.github.poolguard.internal.spring;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.TargetSource;
import org.springframework.aop.framework.AdvisedSupport;
import org.springframework.aop.framework.AdvisedSupportListener;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.cglib.proxy.Factory;
import org.springframework.cglib.proxy.MethodInterceptor;
import org.springframework.cglib.proxy.MethodProxy;

/**
 * Takes {@code getConnection()} past Spring's chain of advice, which costs more than Hikari's own borrow. It does so only while
 * that chain would lead straight to the tracker.
 */
final class BorrowShortcut implements MethodInterceptor, AdvisedSupportListener {
    /** Where Spring puts the callback that runs the advice. */
    private static final int ADVICE_CALLBACK = 0;

    private final MethodInterceptor chain;
    private final ProxyFactory advised;
    private final TargetSource target;
    private final PoolInterceptor interceptor;
    private volatile boolean adviceChanged;

    private BorrowShortcut(MethodInterceptor chain, ProxyFactory advised, PoolInterceptor interceptor) {
        this.chain = chain;
        this.advised = advised;
        this.target = advised.getTargetSource();
        this.interceptor = interceptor;
    }

    static void install(Factory proxy, ProxyFactory advised, PoolInterceptor interceptor) {
        BorrowShortcut shortcut =
                new BorrowShortcut((MethodInterceptor) proxy.getCallback(ADVICE_CALLBACK), advised, interceptor);
        advised.addListener(shortcut);
        proxy.setCallback(ADVICE_CALLBACK, shortcut);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public @Nullable Object intercept(Object proxy, Method method, Object[] arguments, MethodProxy superCall)
            throws Throwable {
        return PoolInterceptor.isBorrow(method, arguments) && !adviceChanged && advised.getTargetSource() == target
                ? interceptor.borrow()
                : chain.intercept(proxy, method, arguments, superCall);
    }

    @Override
    public void activated(AdvisedSupport support) {}

    @Override
    public void adviceChanged(AdvisedSupport support) {
        adviceChanged = true;
    }
}
