/* strake_segment() and strake_position(), in rows of one length. */
template <class T>
struct SEGMENT_View {
  strake_divisor row_length;
  DEVICE T operator[](uint64_t i) const {
    take_remainder(row_length, i);
    return i;
  }
};

template <class T>
struct POSITION_View {
  strake_divisor row_length;
  DEVICE T operator[](uint64_t i) const { return take_remainder(row_length, i); }
};
