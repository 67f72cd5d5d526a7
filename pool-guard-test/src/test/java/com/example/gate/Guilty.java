package com.example.gate;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** A case that must fail with this finding, at the line of {@link Shop} that has this comment. Every other case must pass. */
@Retention(RetentionPolicy.RUNTIME)
@interface Guilty {

    String id();

    String at();
}
