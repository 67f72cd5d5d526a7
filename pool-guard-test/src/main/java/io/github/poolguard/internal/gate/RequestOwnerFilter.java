package io.github.poolguard.internal.gate;

import io.github.poolguard.internal.work.RequestFilter;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.springframework.boot.web.servlet.FilterRegistrationBean;

/** Marks a server's thread as working for the test that sent the request. */
record RequestOwnerFilter(Owners owners) implements Filter {

    static FilterRegistrationBean<RequestOwnerFilter> registration(Owners owners) {
        return RequestFilter.firstInTheChain(new RequestOwnerFilter(owners));
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        Task marked = Task.current();
        if ((marked != null && marked.bounded) || !(request instanceof HttpServletRequest http)) {
            chain.doFilter(request, response);
            return;
        }
        TestRun test = request.getAttribute(TestRun.class.getName()) instanceof TestRun known
                ? known
                : owners.ofRequest(
                        http.getLocalPort(),
                        http.getRequestURI() + (http.getQueryString() == null ? "" : "?" + http.getQueryString()));
        request.setAttribute(TestRun.class.getName(), test);
        Task task = Task.of(test).begun().enter();
        try {
            chain.doFilter(request, response);
        } finally {
            task.leave();
        }
    }
}
