/* A list that needs no allocation while it is short, and throws nothing. */
#ifndef GAMESCHED_CXX_LIST_HPP
#define GAMESCHED_CXX_LIST_HPP

#include <cstddef>
#include <new>

namespace gamesched::detail
{
/* Unlike a std::vector, it also adds little to the time that every file takes to compile. */
template <typename T, std::size_t Few> class list
{
public:
	list() noexcept = default;
	list(const list &from) noexcept
	{
		*this = from;
	}
	list &operator=(const list &from) noexcept
	{
		if (this != &from) {
			while (size)
				begin()[--size].~T();
			failed = from.failed;
			for (const T &each : from)
				add(each);
		}
		return *this;
	}
	~list()
	{
		release();
	}

	T *begin() const noexcept
	{
		return reinterpret_cast<T *>(heap_ ? heap_ : room_);
	}
	T *end() const noexcept
	{
		return begin() + size;
	}
	void add(const T &item) noexcept
	{
		if (size == capacity_ && !failed)
			grow();
		if (!failed)
			::new (static_cast<void *>(begin() + size++)) T(item);
	}

	std::size_t size = 0;
	bool failed = false; /* there was no memory for an item, or for any after it */

private:
	void grow() noexcept
	{
		auto *larger = new (std::nothrow) unsigned char[4 * capacity_ * sizeof(T)];

		failed = !larger;
		if (failed)
			return;
		for (std::size_t i = 0; i < size; i++)
			::new (larger + i * sizeof(T)) T(begin()[i]);
		release();
		heap_ = larger;
		capacity_ *= 4;
	}
	void release() noexcept
	{
		for (T &each : *this)
			each.~T();
		delete[] heap_;
	}

	std::size_t capacity_ = Few;
	unsigned char *heap_ = nullptr;
	alignas(T) mutable unsigned char room_[Few * sizeof(T)];
};
} // namespace gamesched::detail

#endif
