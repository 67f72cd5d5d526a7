package io.github.poolguard.internal.spring;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.util.ClassUtils;

/** Finds open-in-view by its interceptor or filter, since the property is only one way to turn it on. */
public final class OpenInView {

    private static final String SUPPORT = "org.springframework.orm.jpa.support.";

    private OpenInView() {}

    /** Call only for a servlet application. */
    public static boolean isActive(ConfigurableListableBeanFactory beans) {
        ClassLoader loader = beans.getBeanClassLoader();
        if (!ClassUtils.isPresent("jakarta.persistence.EntityManager", loader)
                || !ClassUtils.isPresent(SUPPORT + "OpenEntityManagerInViewFilter", loader)) {
            return false;
        }
        Class<?> filter = ClassUtils.resolveClassName(SUPPORT + "OpenEntityManagerInViewFilter", loader);
        Class<?> interceptor = ClassUtils.resolveClassName(SUPPORT + "OpenEntityManagerInViewInterceptor", loader);
        return beans.getBeanNamesForType(interceptor, true, false).length > 0
                || beans.getBeanNamesForType(filter, true, false).length > 0
                || beans.getBeansOfType(FilterRegistrationBean.class, false, false).values().stream()
                        .anyMatch(registration ->
                                registration.isEnabled() && filter.isInstance(registration.getFilter()));
    }
}
