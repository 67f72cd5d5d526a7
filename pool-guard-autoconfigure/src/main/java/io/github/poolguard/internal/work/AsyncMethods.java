package io.github.poolguard.internal.work;

import java.lang.reflect.Method;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.scheduling.annotation.AsyncAnnotationAdvisor;

/** Marks each run of an {@code @Async} method. It joins the proxy that Spring has made for that, and makes none. */
public final class AsyncMethods implements BeanPostProcessor {

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof Advised proxy && !proxy.isFrozen()) {
            Advisor[] advisors = proxy.getAdvisors();
            for (int i = 0; i < advisors.length; i++) {
                if (advisors[i] instanceof AsyncAnnotationAdvisor async) {
                    // Next after it: on the task's thread, and before a transaction borrows.
                    proxy.addAdvisor(i + 1, new DefaultPointcutAdvisor(async.getPointcut(), (MethodInterceptor)
                            AsyncMethods::run));
                    break;
                }
            }
        }
        return bean;
    }

    private static @Nullable Object run(MethodInvocation call) throws Throwable {
        Object target = call.getThis();
        if (target == null || Work.isUnderWay()) {
            return call.proceed();
        }
        Class<?> type = AopUtils.getTargetClass(target);
        Method method = call.getMethod();
        // A repository's target is a class of Spring's, which does not have the method.
        Class<?> declaring = method.getDeclaringClass();
        Work task = Work.task(declaring.isAssignableFrom(type) ? type : declaring, method.getName());
        Work earlier = Work.mark(task);
        try {
            return call.proceed();
        } finally {
            Work.mark(earlier);
            task.end();
        }
    }
}
