/** A small shop that drives traffic at itself, and can be made to fail in each way that Pool Guard diagnoses. */
@NullMarked
package com.example.shop;

import org.jspecify.annotations.NullMarked;
